import { startApp } from "@joan-agents/server";
import { expect, test } from "vitest";
import { preparedBoard, TOKEN, testApp } from "./support.js";

test.each([
  ["no header", undefined],
  ["a wrong token", "Bearer wrong"],
  ["a longer token", `Bearer ${TOKEN}x`],
  ["an empty token", "Bearer "],
  ["another scheme", `Basic ${TOKEN}`],
])("the API answers 401 to %s, and writes nothing", async (_, authorization) => {
  const { board, person } = await preparedBoard();
  const { request, logs } = testApp({ board });
  const headers = authorization ? { Authorization: authorization } : {};

  for (const path of ["/api/tasks", `/api/tasks?token=${TOKEN}`, `/api/tasks/${TOKEN}`, "/api/unknown"]) {
    const response = await request(path, { headers });
    expect([response.status, response.headers.get("WWW-Authenticate")]).toEqual([401, "Bearer"]);
  }
  expect((await request("/api/tasks", { method: "POST", headers, body: '{"title":"x"}' })).status).toBe(401);
  expect(await person.list()).toEqual([]);
  expect(logs).toHaveLength(5);
  expect(JSON.stringify(logs)).not.toContain(TOKEN);
});

test.each([
  [{ Host: "127.0.0.1:4747" }, [], 200],
  [{ Host: "[::1]:4747" }, [], 200],
  [{ Host: "LOCALHOST:8000", Origin: "http://localhost:8000" }, [], 200],
  [{ Host: "other.example" }, [], 403],
  [{ Host: "localhost.other.example" }, [], 403],
  [{ Host: "other.example", Origin: "http://other.example" }, [], 403],
  [{ Host: "192.0.2.7:4747" }, [], 403],
  [{ Host: "192.0.2.7:4747" }, ["0.0.0.0"], 200],
  [{ Host: "other.example" }, ["0.0.0.0"], 403],
  [{ Origin: "https://192.0.2.7" }, ["0.0.0.0"], 403],
  [{ Origin: "https://other.example" }, [], 403],
  [{ Origin: "http://localhost:3000" }, [], 403],
  [{ Origin: "https://localhost" }, [], 403],
  [{ Origin: "null" }, [], 403],
  [{ Host: "agents.example", Origin: "https://agents.example" }, ["Agents.Example"], 200],
  [{ Origin: "https://agents.example" }, ["https://agents.example/"], 200],
])("%j with the allowed hosts %j gets %i", async (headers, allowedHosts, status) => {
  const { api, request } = testApp({ ...(await preparedBoard()), allowedHosts });
  expect((await api("/tasks", { headers })).status).toBe(status);
  expect((await request("/", { headers })).status).toBe(status);
  expect((await request("/metrics", { headers })).status).toBe(status);
  expect((await request("/healthz", { headers })).status).toBe(200);
});

test("a token may have any printable character", async () => {
  const { request } = testApp({ ...(await preparedBoard()), token: "p@ss!w$&rd" });
  expect((await request("/api/tasks", { headers: { Authorization: "Bearer p@ss!w$&rd" } })).status).toBe(200);
});

test("a token or host that could never match is refused at start", async () => {
  const { board } = await preparedBoard();
  expect(() => startApp({ board, agents: [], token: "" })).toThrow(/printable ASCII/);
  expect(() => startApp({ board, agents: [], token: "two words" })).toThrow(/printable ASCII/);
  expect(() => startApp({ board, agents: [], token: TOKEN, allowedHosts: ["*"] })).toThrow(/not a host/);
});

test("the page and its files come from the package, under a policy that allows nothing else", async () => {
  const { request } = testApp(await preparedBoard());
  const page = await request("/");
  const policy = page.headers.get("Content-Security-Policy");
  expect(policy).toContain("default-src 'none'");
  expect(policy).toContain("frame-ancestors 'none'");
  expect(policy).not.toMatch(/unsafe|https?:|\*/);

  const files = [...(await page.text()).matchAll(/(?:src|href)="([^"]+)"/g)].map(([, file]) => file);
  expect(files).toEqual(["icon.svg", "page.css", "page.js"]);
  for (const file of files) expect((await (await request(`/${file}`)).text()).length).toBeGreaterThan(100);
});
