import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { gitlabBoard } from "../../src/index.js";
import { accountOf, createGitLab, PROJECT_ID, REPO, Refused } from "./gitlab.js";

/** As on a self-managed server that shares its host. */
const BASE = "/gitlab";

function page(items: unknown[], url: URL) {
  const size = Math.min(Number(url.searchParams.get("per_page") ?? 20), 100);
  const number = Number(url.searchParams.get("page") ?? 1);
  const next = new URL(url);
  next.searchParams.set("page", String(number + 1));
  const headers = items.length > number * size ? { link: `<${next}>; rel="next"` } : {};
  return { body: items.slice((number - 1) * size, number * size), headers };
}

/** A GitLab on loopback, and a board on its project. `intercept` answers in its place when it gives a reply. */
export async function setUp(options = {}) {
  const gitlab = { ...createGitLab(), requests: [], intercept: (_request) => undefined };
  const patterns = Object.keys(gitlab.routes).map((route) => ({
    route,
    pattern: new RegExp(`^${route.replace(" ", ` ${BASE}/api/v4`).replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
  }));

  function answer(request, { method, url, token, body, query }) {
    const user = accountOf(token?.replace("token-", ""));
    if (!user) throw new Refused(401, { message: "401 Unauthorized" });
    if (url.pathname === `${BASE}/api/graphql`) return { body: { data: gitlab.graphql(body) } };
    const found = patterns.find(({ pattern }) => pattern.test(`${method} ${url.pathname}`));
    if (!found) throw new Refused(404, { error: "404 Not Found" });
    const { id, ...params } = found.pattern.exec(`${method} ${url.pathname}`).groups ?? {};
    if (id && (!user.level || ![REPO, String(PROJECT_ID)].includes(decodeURIComponent(id)))) {
      throw new Refused(404, { message: "404 Project Not Found" });
    }
    const reply = gitlab.routes[found.route]({ ...params, user, body, query });
    const sent = Array.isArray(reply)
      ? page(reply, url)
      : { status: method === "POST" ? 201 : 200, body: reply };
    Object.assign(request, { route: found.route, reply: sent.body });
    return sent;
  }

  const server = createServer(async (incoming, response) => {
    const url = new URL(incoming.url, `http://${incoming.headers.host}`);
    const body = JSON.parse((await text(incoming)) || "{}");
    const request = { method: incoming.method, url, query: Object.fromEntries(url.searchParams), body };
    if (url.searchParams.has("iids[]")) request.query["iids[]"] = url.searchParams.getAll("iids[]");
    gitlab.requests.push(request);
    let reply: { status?: number; headers?: object; body: unknown };
    try {
      reply =
        gitlab.intercept(request) ??
        answer(request, { ...request, token: incoming.headers["private-token"] });
    } catch (error) {
      reply = error instanceof Refused ? error : { status: 500, body: { message: String(error) } };
    }
    response.writeHead(reply.status ?? 200, reply.headers);
    response.end(
      typeof reply.body === "string" || reply.body instanceof Uint8Array
        ? reply.body
        : JSON.stringify(reply.body),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });

  const apiUrl = `http://127.0.0.1:${server.address().port}${BASE}`;
  const open = (more = {}) =>
    gitlabBoard({ token: "token-agent", apiUrl, repo: REPO, writeIntervalMs: 0, ...options, ...more });
  return { gitlab, apiUrl, open, board: open() };
}
