import { InputError } from "@joan-agents/core";
import { describe, expect, it } from "vitest";
import { TOKEN } from "./support/joan-server.js";
import { boardOn, list, setUp, testJoan } from "./support/set-up.js";

const fill = (joan, count) => Array.from({ length: count }, () => joan.addTask());

describe("requests", () => {
  it.each(["", "/", "/api/v1", "/api/v1/"])("accepts an API URL that ends in '%s'", async (ending) => {
    const joan = await testJoan();
    await boardOn(joan, "rest", { apiUrl: joan.url + ending, token: ` Bearer ${TOKEN}\n` }).describe();
    expect(joan.requests[0].headers).toMatchObject({
      authorization: `Bearer ${TOKEN}`,
      "user-agent": expect.stringMatching(/^joan-agents\/\d+\.\d+\.\d+/),
    });
  });

  it("refuses a malformed URL or token without repeating it", async () => {
    const joan = await testJoan();
    const malformed = [
      { apiUrl: "hunter2" },
      { apiUrl: joan.url.replace("//", "//ada:hunter2@") },
      { token: "hunter2\nhunter2" },
      { token: undefined },
    ];
    for (const options of malformed) {
      expect(() => boardOn(joan, "rest", options)).toThrow(InputError);
      expect(() => boardOn(joan, "rest", options)).not.toThrow(/hunter2/);
    }
  });

  it("passes on Retry-After, as seconds or as a date on Joan's clock", async () => {
    const { joan, board } = await setUp("rest");
    const date = "Wed, 07 Jan 2026 15:45:00 GMT";
    for (const value of ["120", "Wed, 07 Jan 2026 15:47:00 GMT"]) {
      joan.failOnce(/tasks/, { status: 429, headers: { "retry-after": value, date } });
      await expect(list(board)).rejects.toMatchObject({ kind: "rate-limited", retryAfterMs: 120_000 });
    }
  });

  it("passes on a wait that comes just after a comment, without calling the comment refused", async () => {
    const { joan, board } = await setUp("rest");
    const { id } = joan.addTask();
    joan.failOnce(/^GET .*comments/, { status: 429, headers: { "retry-after": "120" } });
    await expect(board.addComment(id, { body: "once", idempotencyKey: "k" })).rejects.toMatchObject({
      kind: "unavailable",
      retryAfterMs: 120_000,
    });
  });

  it("does not let a redirect turn a write into a read", async () => {
    const { joan, board } = await setUp("rest");
    const { id } = joan.addTask();
    joan.failOnce(/^POST/, { status: 302, headers: { location: "/api/v1/auth/me" } });
    await expect(board.addTag(id, joan.createTag("Ready"))).rejects.toMatchObject({ kind: "unavailable" });
  });

  it("ignores the body of a tag's reply", async () => {
    const { joan, board } = await setUp("rest", { emptyTagReply: true });
    const { id } = joan.addTask();
    await board.addTag(id, joan.createTag("Ready"));
    expect(joan.view(id).tags).toEqual(["Ready"]);
  });

  it("sends a column's own status, under either of its names", async () => {
    const { joan, board } = await setUp("rest");
    const { id } = joan.addTask();
    await board.moveTask(id, joan.addColumn({ name: "Spec", status_key: "spec_work" }));
    await board.moveTask(id, joan.addColumn({ name: "Shipped", default_status: "done" }));
    expect(joan.writes.map(({ body }) => body.status)).toEqual(["spec_work", "completed"]);
    expect(await board.getTask(id)).toMatchObject({ column: "Shipped", closed: true });
  });
});

describe("lists", () => {
  it.each(["items", "data", "tasks", "columns"])("are read from under `%s`", async (envelope) => {
    const { joan, board } = await setUp("rest", { envelope });
    fill(joan, 2);
    expect(await list(board)).toMatchObject([{ column: "To Do" }, { column: "To Do" }]);
  });

  it("takes 86 tasks in one request", async () => {
    const { joan, board, warnings } = await setUp("rest");
    fill(joan, 86);
    await board.describe();
    joan.requests = [];
    expect(await list(board)).toHaveLength(86);
    expect([joan.requests.length, warnings]).toEqual([1, []]);
  });

  it.each([
    ["a round length", { cap: 50 }],
    ["a larger total", { cap: 37, envelope: "data" }],
  ])("pages after %s, and warns once", async (_, quirks) => {
    const { joan, board, warnings } = await setUp("rest", quirks);
    const [{ id }] = fill(joan, 130);
    for (let n = 0; n < 120; n++) joan.comment(id, String(n));

    expect(await list(board)).toHaveLength(130);
    expect(await list(board)).toHaveLength(130);
    expect((await board.listComments(id)).map(({ body }) => body)).toEqual(joan.view(id).comments);
    expect(warnings).toEqual([expect.stringContaining("read in pages")]);
  });

  it("lists a task once when a new one shifts the pages", async () => {
    const { joan, board } = await setUp("rest", { cap: 50 });
    const ids = fill(joan, 60).map(({ id }) => id);
    joan.intercept = (line) => void (line.endsWith("offset=50") && joan.addTask());
    expect((await list(board)).map(({ id }) => id).sort()).toEqual(ids.sort());
  });

  it("says nothing of a board that has just 50 tasks", async () => {
    const { joan, board, warnings } = await setUp("rest");
    fill(joan, 50);
    expect([(await list(board)).length, warnings]).toEqual([50, []]);
  });

  it.each(["ignored", "refused"])("stops and warns when offset is %s", async (offset) => {
    const { joan, board, warnings } = await setUp("rest", { cap: 50, offset });
    fill(joan, 130);
    expect(await list(board)).toHaveLength(50);
    expect(warnings).toEqual([expect.stringContaining("cannot be paged")]);
  });

  it("refuses a thread that turns out to be cut silently", async () => {
    const { joan, board } = await setUp("rest", { cap: 50, offset: "ignored" });
    const { id } = joan.addTask();
    for (let n = 0; n < 50; n++) joan.comment(id, String(n));
    expect(await board.listComments(id)).toHaveLength(50);
    await board.addComment(id, { body: "question", idempotencyKey: "k" });
    await expect(board.listComments(id)).rejects.toThrow("thread is incomplete");
  });

  it("gives no part of a thread", async () => {
    const { joan, board } = await setUp("rest", { cap: 50, envelope: "items" });
    const { id } = joan.addTask();
    for (let n = 0; n < 120; n++) joan.comment(id, String(n));
    joan.failOnce(/offset=100/, { status: 500 });
    await expect(board.listComments(id)).rejects.toMatchObject({ kind: "unavailable" });
    joan.quirks.offset = "ignored";
    await expect(board.listComments(id)).rejects.toThrow("counts more items");
  });
});
