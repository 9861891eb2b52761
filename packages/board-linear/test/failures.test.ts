import { BoardError } from "@joan-agents/core";
import { expect, test, vi } from "vitest";
import { setUp } from "./support/board.js";
import { API_KEY, rateLimit, refusal } from "./support/server.js";

const emptyPage = { nodes: [], pageInfo: { hasNextPage: false } };

test.each([
  ["401", refusal(401, "Authentication required", { code: "AUTHENTICATION_ERROR" }), "auth"],
  ["a 400 about the key", refusal(400, "Not authenticated", { type: "authentication error" }), "auth"],
  ["403", { status: 403, body: "<h1>Forbidden</h1>" }, "forbidden"],
  ["FORBIDDEN with a 200", refusal(200, "Invalid scope", { code: "FORBIDDEN" }), "forbidden"],
  ["404", { status: 404, body: "Not Found" }, "not-found"],
  ["429", { status: 429, body: "" }, "rate-limited"],
  ["RATELIMITED with a 400", rateLimit(5000), "rate-limited"],
  ["a refused input", refusal(200, "Argument Validation Error", { code: "INVALID_INPUT" }), "invalid"],
  ["500", { status: 500, body: {} }, "unavailable"],
  ["503", { status: 503, body: "<h1>Down</h1>" }, "unavailable"],
  ["a lock time-out", refusal(400, "Try again", { type: "lock timeout" }), "unavailable"],
  ["a dropped connection", "drop", "unavailable"],
  ["a web page", { status: 200, body: "<h1>Sign in</h1>" }, "unavailable"],
  [
    "cut JSON",
    { status: 200, headers: { "content-type": "application/json" }, body: '{"data":' },
    "unavailable",
  ],
  ["null", { status: 200, body: null }, "unavailable"],
  ["the wrong shape", { status: 200, body: { data: { issues: [], issue: null } } }, "unavailable"],
  [
    "data beside errors",
    { status: 200, body: { data: { issues: emptyPage }, errors: [{ message: "?" }] } },
    "unavailable",
  ],
])("%s is never an empty board or a missing task", async (_, reply, kind) => {
  const { linear, board, list } = await setUp();
  const { id } = linear.addIssue();
  const calls = [
    board.describe,
    list,
    () => board.getTask(id),
    () => board.listComments(id),
    () => board.documents.get(id, "plan.md"),
    () => board.removeTag(id, { id: "tag", name: "tag" }),
    () => board.addComment(id, { body: "text", idempotencyKey: "key" }),
  ];
  for (const call of calls) {
    linear.failNext(reply);
    await expect(call()).rejects.toSatisfy((error) => error instanceof BoardError && error.kind === kind);
  }
  expect(linear.requests).toHaveLength(calls.length);
});

test("a rate limit tells how long to wait, by the bucket that is empty", async () => {
  const { linear, board } = await setUp();
  const points = rateLimit(300_000, "complexity");
  const others = {
    "x-ratelimit-requests-remaining": 9,
    "x-ratelimit-requests-reset": Date.now() + 3_600_000,
  };
  const waits = [
    [rateLimit(120_000), 120_000],
    [{ ...points, headers: { ...points.headers, ...others } }, 300_000],
    [
      { ...points, headers: { ...points.headers, ...others, "x-ratelimit-complexity-remaining": 12 } },
      300_000,
    ],
    [refusal(400, "Slow down", { type: "ratelimited" }, { "retry-after": 7 }), 7000],
    [refusal(400, "Slow down", { code: "RATELIMITED" }), 60_000],
  ];
  for (const [reply, retryAfterMs] of waits) {
    linear.failNext(reply);
    await expect(board.describe()).rejects.toMatchObject({ kind: "rate-limited", retryAfterMs });
  }
});

test("a redirect is not followed", async () => {
  const { linear, board } = await setUp();
  linear.failNext({ status: 307, headers: { location: linear.apiUrl }, body: "" });
  await expect(board.describe()).rejects.toThrow(/307.*redirect/);
  expect(linear.requests).toHaveLength(1);
});

test("a reply over the size limit is dropped", async () => {
  const { linear, board } = await setUp();
  linear.failNext({ status: 200, body: " ".repeat(2 ** 26 + 1) });
  await expect(board.describe()).rejects.toThrow("larger than 64 MiB");
});

test("a request that hangs times out", async () => {
  const { linear, board } = await setUp({ timeoutMs: 50 });
  linear.failNext("hang");
  await expect(board.describe()).rejects.toMatchObject({
    kind: "unavailable",
    message: expect.stringContaining("within"),
  });
});

test("an abort ends one call, and leaves the board usable", async () => {
  const { linear, board } = await setUp();
  const controller = new AbortController();
  linear.failNext("hang");
  const call = board.describe({ signal: controller.signal });
  await vi.waitUntil(() => linear.requests.length > 0, 60_000);
  controller.abort();
  await expect(call).rejects.toMatchObject({ name: "AbortError" });
  expect((await board.describe()).columns).toHaveLength(5);
});

test("a write that reports no success fails", async () => {
  const { linear, board } = await setUp();
  linear.failNext({ status: 200, body: { data: { issueUpdate: { success: false } } } });
  await expect(board.editTask(linear.addIssue().id, { title: "New" })).rejects.toMatchObject({
    kind: "unavailable",
  });
});

test("a cursor that does not advance is an error, not an endless read", async () => {
  const { linear, board } = await setUp();
  const comments = { nodes: [], pageInfo: { hasNextPage: true, endCursor: "same" } };
  linear.failNext({ status: 200, body: { data: { issue: { comments } } } }, { times: 2 });
  await expect(board.listComments("ENG-1")).rejects.toThrow(/does not end/);
});

test("no error holds the key, even when the server repeats it", async () => {
  const { linear, board } = await setUp();
  linear.failNext(refusal(401, `Unknown key ${API_KEY}`, {}));
  const error = await board.describe().catch((thrown) => thrown);
  expect(error.message).toBe(
    "Linear refused the request with 401 (Unknown key [redacted]). Check LINEAR_API_KEY, or renew LINEAR_ACCESS_TOKEN.",
  );
  expect(error.cause).toBeUndefined();
});
