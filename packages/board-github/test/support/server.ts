import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { createEmulator } from "emulate";
import { onTestFinished } from "vitest";
import { newerRoutes } from "./newer-routes.js";

export const REPO = "acme/shop";
export const ACTIONS_BOT = "github-actions[bot]";
const BOTS = [ACTIONS_BOT, "dependabot[bot]"];
/** `acme` owns the repository, and the next three collaborate on it in the roles that they are named for. */
const PEOPLE = ["acme", "writer", "triager", "reader", "passer-by"];

const canPush = (login: string) => ["acme", "writer", ...BOTS].includes(login);

export const tokenOf = (login: string) => `dummy-${login}`;

interface Reply {
  status: number;
  headers?: Record<string, string | number>;
  body: unknown;
}

export const refusal = (status: number, message: string, headers = {}): Reply => ({
  status,
  headers,
  body: { message },
});
const invalid = (error: object): Reply => ({
  status: 422,
  body: { message: "Validation Failed", errors: [error] },
});

/**
 * GitHub on loopback, until the test ends: `emulate`, behind a stub that adds what it lacks. That is refused tokens,
 * bots, pull requests among issues, labels that ignore case or are dropped, size limits, ETags, cursors and faults.
 */
export async function startGitHub() {
  const logins = [...PEOPLE, ...BOTS];
  const emulator = await createEmulator({
    service: "github",
    port: 0,
    hostname: "127.0.0.1",
    seed: {
      tokens: Object.fromEntries(logins.map((login) => [tokenOf(login), { login }])),
      github: {
        users: logins.map((login) => ({ login })),
        repos: ["shop", "site"].map((name) => ({ owner: "acme", name, auto_init: false })),
      },
    },
  });
  const emulatorUrl = `http://127.0.0.1:${new URL(emulator.url).port}`;

  const editedPaths: string[] = [];

  async function forward(login, method, path, body?): Promise<Reply> {
    if (method === "PATCH") editedPaths.push(path);
    const response = await fetch(emulatorUrl + path, {
      method,
      headers: { authorization: `Bearer ${tokenOf(login)}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
    const link = response.headers.get("link");
    const reply = (await response.text()) || "null";
    function amend(key, value) {
      if (key === "permissions") return { pull: true, push: canPush(login) };
      // The emulator saves a new comment twice, so on a busy machine it can look edited.
      if (value?.issue_url && !editedPaths.some((each) => each.endsWith(`/comments/${value.id}`)))
        return { ...value, updated_at: value.created_at };
      return BOTS.includes(value?.login) ? { ...value, type: "Bot" } : value;
    }
    return { status: response.status, headers: link ? { link } : {}, body: JSON.parse(reply, amend) };
  }

  /** Acts on the repository as a person would, unseen by `requests`. */
  async function act(login: string, method: string, path: string, body?: object) {
    const reply = await forward(login, method, `/repos/${REPO}${path}`, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(reply)}`);
    return reply.body;
  }
  for (const [login, permission] of Object.entries({ writer: "push", triager: "triage", reader: "pull" })) {
    await act("acme", "PUT", `/collaborators/${login}`, { permission });
  }
  // Every new repository has this label.
  await act("acme", "POST", "/labels", { name: "invalid", color: "e4e669" });

  const pullRequests = new Set<number>();
  const markPulls = (item) =>
    pullRequests.has(item?.number) ? { ...item, pull_request: { url: item.url } } : item;

  async function labelLike(name) {
    const labels = await act("acme", "GET", "/labels?per_page=100");
    return labels.find((label) => label.name.toLowerCase() === name.toLowerCase())?.name;
  }

  const newer = newerRoutes((path) => act("acme", "GET", path));

  const files = new Map<string, Uint8Array>();
  /** The saved descriptions of all issues, oldest first. */
  const versions: { path: string; diff: string }[] = [];
  const racingEdits: string[] = [];

  async function answer(login, method, url: URL, body): Promise<Reply> {
    const path = url.pathname;
    if (files.has(path))
      return login ? refusal(400, "Files take no token") : { status: 200, body: files.get(path) };
    if (!login) return refusal(401, "Bad credentials");
    if (body?.query?.includes("userContentEdits")) {
      const [, number] = /number: (\d+)/.exec(body.query);
      const nodes = versions
        .filter(({ path }) => path.endsWith(`/issues/${number}`))
        .map(({ diff }) => ({ editedAt: "2026-01-31T09:30:00Z", diff }))
        .reverse();
      return { status: 200, body: { data: { repository: { issue: { userContentEdits: { nodes } } } } } };
    }
    if (body?.query?.includes("editor"))
      return { status: 200, body: { data: { node: { editor: { login: "acme" } } } } };
    if (method === "PATCH" && body.body !== undefined)
      versions.push(...[...racingEdits.splice(0), body.body].map((diff) => ({ path, diff })));
    if (BOTS.includes(login)) {
      if (path.startsWith("/user")) return refusal(403, "Resource not accessible by integration");
      if (path === "/graphql") return { status: 200, body: { data: { viewer: { login } } } };
      if (path === "/installation/repositories")
        return { status: 200, body: { repositories: [await act(login, "GET", "")] } };
    }
    if (url.searchParams.has("page")) return refusal(422, "Use cursor based pagination");
    if (body?.body?.length > 65_536)
      return invalid({ message: "body is too long (maximum is 65536 characters)" });
    if (method === "POST" && path === `/repos/${REPO}/labels` && (await labelLike(body.name))) {
      return invalid({ resource: "Label", field: "name", code: "already_exists" });
    }
    if (!canPush(login)) {
      if (path.endsWith("/permission"))
        return refusal(403, "Must have push access to view collaborator permission.");
      if (path.endsWith("/issues")) delete body?.labels;
    }

    const stubbed = await newer(method, url, body);
    if (stubbed) return stubbed;
    const reply = await forward(login, method, path + url.search.replace("after=cursor", "page="), body);
    const next = /[?&]page=(\d+)[^>]*>; rel="next"/.exec(reply.headers.link)?.[1];
    url.searchParams.set("after", `cursor${next}`);
    reply.headers = next ? { link: `<${url}>; rel="next"` } : {};
    if (/\/issues(\/\d+)?$/.test(path))
      reply.body = Array.isArray(reply.body) ? reply.body.map(markPulls) : markPulls(reply.body);
    if (method === "GET" && reply.status === 200) {
      reply.headers.etag = `W/"${createHash("sha1").update(JSON.stringify(reply.body)).digest("hex")}"`;
    }
    return reply;
  }

  const requests: { route: string; status?: number }[] = [];
  const faults = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const seen = { route: `${request.method} ${url.pathname}` };
    const body = JSON.parse((await text(request)) || "null") ?? undefined;
    const login = logins.find((each) => request.headers.authorization === `Bearer ${tokenOf(each)}`);
    requests.push(seen);

    const fault = faults.find((each) => each.times > 0 && each.on.test(seen.route) && each.skip-- <= 0);
    let reply = fault?.reply;
    if (fault) fault.times -= 1;
    if (!fault || fault.applied) {
      const real = await answer(login, request.method, url, body).catch(() => "drop");
      reply ??= real;
    }
    if (reply === "hang") return;
    if (reply === "drop") return void request.socket.destroy();
    const etag = reply.headers?.etag;
    seen.status = etag && etag === request.headers["if-none-match"] ? 304 : reply.status;
    const isText = typeof reply.body === "string";
    response.writeHead(seen.status, {
      "content-type": isText ? "text/html" : "application/json",
      ...reply.headers,
    });
    response.end(isText || reply.body instanceof Uint8Array ? reply.body : JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(async () => {
    server.close();
    server.closeAllConnections();
    await emulator.close();
  });

  const apiUrl = `http://127.0.0.1:${server.address().port}`;
  return {
    apiUrl,
    /** Has a person save a description just before the next write of one. */
    editBeforeNextWrite: (text: string) => racingEdits.push(text),
    /** Stores a file, and returns a link to it. */
    upload({ name, bytes }) {
      const path = `/user-attachments/files/${files.size + 1}/${name}`;
      files.set(path, bytes);
      return `[${name}](${apiUrl}${path})`;
    },
    requests,
    pullRequests,
    act,
    /** Files an issue, and returns its id. */
    addIssue: async (fields = {}, login = "acme") =>
      String((await act(login, "POST", "/issues", { title: "A task", ...fields })).number),
    addComment: (id: string, body: string, login = "writer") =>
      act(login, "POST", `/issues/${id}/comments`, { body }),
    labelsOf: async (id: string) =>
      (await act("acme", "GET", `/issues/${id}`)).labels.map(({ name }) => name).sort(),
    /** Replaces replies: the next, or `times` of those whose "METHOD /path" matches. `applied` runs them first. */
    failNext(
      reply: Reply | "hang" | "drop",
      when: { on?: RegExp; skip?: number; times?: number; applied?: boolean } = {},
    ) {
      faults.push({ reply, on: /./, skip: 0, times: 1, ...when });
    },
  };
}
