import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { jiraBoard } from "../../src/index.js";
import { fakeJira, Refusal } from "./jira.js";
import { departures, hasApiDescription } from "./schemas.js";

export const EMAIL = "agent@example.com";
export const CLOUD_ID = "cloud-1";

const patterns = {};
function patternOf(route) {
  patterns[route] ??= new RegExp(
    `^${route.replace(/ (?!\/rest)/, " /rest/api/3").replace(":id", "([^/]+)")}$`,
  );
  return patterns[route];
}

/** The token `classic` works on the site, and `scoped` through the gateway. Any other is served as a visitor. */
function answer(jira, { method, path, query, body, token, viaGateway, isEnglish }) {
  if (jira.failure) return jira.failure;
  if (jira.isDataCenter) {
    return path === "/rest/api/2/serverInfo"
      ? [200, { deploymentType: "Server" }]
      : [302, undefined, { location: "/login.jsp" }];
  }
  if (path === "/_edge/tenant_info") return [200, { cloudId: CLOUD_ID }];
  if (path === "/rest/api/3/serverInfo") return [200, { deploymentType: "Cloud" }];
  if (token !== (viaGateway ? "scoped" : "classic")) {
    const headers = jira.hidesLoginReason ? {} : { "x-seraph-loginreason": "AUTHENTICATED_FAILED" };
    if (path.endsWith("/search/jql")) return [200, { issues: [], isLast: true }, headers];
    return [path.endsWith("/myself") ? 401 : 404, { errorMessages: [] }, headers];
  }
  try {
    for (const [route, handle] of Object.entries(jira.routes)) {
      const match = patternOf(route).exec(`${method} ${path}`);
      if (!match) continue;
      const result = handle({ id: match[1], query, body, isEnglish });
      return Array.isArray(result) ? result : [200, result];
    }
    throw new Refusal(404, "No such resource.");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [error.status, { errorMessages: error.message ? [error.message] : [], errors: error.errors }];
  }
}

/** A fake site on loopback, and a board on it. Given Atlassian's API description, all traffic must agree with it. */
export async function setUp({ service, ...options } = {}) {
  const jira = fakeJira({ service });
  const requests = [];
  const mismatches = new Set();
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    const path = pathname.replace(`/ex/jira/${CLOUD_ID}`, "");
    const login = atob(request.headers.authorization?.replace("Basic ", "") ?? "");
    const call = {
      method: request.method,
      path,
      query: Object.fromEntries(searchParams),
      body: request.headers["content-type"] ? await json(request) : undefined,
      token: login.replace(`${EMAIL}:`, ""),
      viaGateway: path !== pathname,
      isEnglish:
        request.headers["accept-language"] === "en" && request.headers["x-force-accept-language"] === "true",
    };
    requests.push(call);
    const [status, reply, headers] = answer(jira, call);
    if (reply instanceof Uint8Array) return response.writeHead(status).end(reply);
    if (hasApiDescription && path.startsWith("/rest/api/3")) {
      for (const each of departures({ ...call, status, reply })) mismatches.add(each);
    }
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(reply));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
    expect([...mismatches]).toEqual([]);
  });
  const apiUrl = `http://127.0.0.1:${server.address().port}`;
  const open = (more) =>
    jiraBoard({
      apiUrl,
      email: EMAIL,
      token: "classic",
      project: "SHOP",
      writeIntervalMs: 0,
      ...options,
      ...more,
    });
  return { jira, requests, apiUrl, open, board: open() };
}
