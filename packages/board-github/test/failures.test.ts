import { BoardError } from "@joan-agents/core";
import { expect, test, vi } from "vitest";
import { setUp } from "./support/board.js";
import { refusal, tokenOf } from "./support/server.js";

test.each([
  ["401", refusal(401, "Bad credentials"), "auth"],
  ["403", refusal(403, "Resource not accessible", { "x-ratelimit-remaining": 4000 }), "forbidden"],
  ["404", refusal(404, "Not Found"), "not-found"],
  ["a renamed repository", refusal(301, "Moved Permanently", { location: "/repositories/1" }), "not-found"],
  ["429", { status: 429, body: "" }, "rate-limited"],
  ["a rate limit as a 403", refusal(403, "Slow down", { "retry-after": 5 }), "rate-limited"],
  ["422", refusal(422, "Validation Failed"), "invalid"],
  ["500", refusal(500, "Oops"), "unavailable"],
  ["502", { status: 502, body: "<h1>Down</h1>" }, "unavailable"],
  ["a dropped connection", "drop", "unavailable"],
  ["a web page", { status: 200, body: "<h1>Sign in</h1>" }, "unavailable"],
  ["cut JSON", { status: 200, headers: { "content-type": "application/json" }, body: "[{" }, "unavailable"],
  ["no content", { status: 204, body: "" }, "unavailable"],
  ["the wrong shape", { status: 200, body: [{ id: "?" }] }, "unavailable"],
])("%s is never an empty board or a missing task", async (_, reply, kind) => {
  const { github, board, list } = await setUp();
  github.failNext(reply, { times: Infinity });
  const calls = [
    board.describe,
    list,
    () => board.getTask("1"),
    () => board.listComments("1"),
    () => board.removeTag("1", { id: "Ready", name: "Ready" }),
    () => board.addComment("1", { body: "text", idempotencyKey: "key" }),
  ];
  for (const call of calls) {
    await expect(call()).rejects.toSatisfy((error) => error instanceof BoardError && error.kind === kind);
  }
});

test("a rate limit tells how long to wait, and the adapter does not try again", async () => {
  const { github, board } = await setUp();
  const hourly = { date: new Date(1e12).toUTCString(), "x-ratelimit-reset": 1e9 + 900 };
  const waits = [
    [refusal(429, "Slow down", { "retry-after": 120 }), 120_000],
    [refusal(403, "Slow down", { ...hourly, "x-ratelimit-remaining": 0, "retry-after": 30 }), 30_000],
    [refusal(403, "API rate limit exceeded", { ...hourly, "x-ratelimit-remaining": 0 }), 900_000],
    [
      refusal(403, "You have exceeded a secondary rate limit", { ...hourly, "x-ratelimit-remaining": 9 }),
      60_000,
    ],
  ];
  for (const [reply, retryAfterMs] of waits) {
    github.failNext(reply);
    await expect(board.describe()).rejects.toMatchObject({ kind: "rate-limited", retryAfterMs });
  }
  expect(github.requests).toHaveLength(waits.length);
});

test("a request that hangs times out, and an abort ends one sooner", async () => {
  const { github, board, open } = await setUp();
  github.failNext("hang", { times: 2 });
  const controller = new AbortController();
  const aborted = board.describe({ signal: controller.signal });
  await vi.waitUntil(() => github.requests.length === 1, 60_000);
  controller.abort();

  await expect(aborted).rejects.toMatchObject({ name: "AbortError" });
  await expect(open({ timeoutMs: 50 }).describe()).rejects.toMatchObject({
    kind: "unavailable",
    message: "GitHub did not answer within 0.05 s.",
  });
});

test("a next page on another server, or one that was read already, is not followed", async () => {
  const { github, board } = await setUp();
  const other = (await setUp()).github;
  for (const { apiUrl } of [other, github]) {
    const link = `<${apiUrl}/repos/acme/shop/labels?per_page=100>; rel="next"`;
    github.failNext({ status: 200, headers: { link }, body: [] }, { times: apiUrl === other.apiUrl ? 1 : 2 });
    await expect(board.describe()).rejects.toThrow(/next page/);
  }
  expect(other.requests).toEqual([]);
});

test("no error holds the token, even when the server repeats it", async () => {
  const { github, board } = await setUp();
  github.failNext(refusal(401, `Unknown token ${tokenOf("acme")}`));
  const error = await board.describe().catch((thrown) => thrown);
  expect(error.message).toBe(
    "GitHub answered GET /repos/acme/shop/labels with 401 (Unknown token [redacted]). Check GITHUB_TOKEN: it may have expired.",
  );
  expect(error.cause).toBeUndefined();
});
