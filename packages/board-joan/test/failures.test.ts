import { randomUUID } from "node:crypto";
import { getEventListeners } from "node:events";
import { describe, expect, it } from "vitest";
import { TOKEN } from "./support/joan-server.js";
import { boardOn, list, setUp, TRANSPORTS } from "./support/set-up.js";

const FAULTS = [
  [{ status: 401 }, "auth"],
  [{ status: 403 }, "forbidden"],
  [{ status: 404 }, "not-found"],
  [{ status: 400 }, "invalid"],
  [{ status: 422 }, "invalid"],
  [{ status: 429 }, "rate-limited"],
  [{ status: 500 }, "unavailable"],
  [{ status: 503, body: "<html>Down</html>" }, "unavailable"],
  [{ status: 200, body: "<html>Log in</html>" }, "unavailable"],
  [{ status: 201, body: "" }, "unavailable"],
];

const kindOf = (call) =>
  call.then(
    () => "no error",
    (error) => error.kind,
  );

describe.each(TRANSPORTS)("over %s", (transport) => {
  it("gives each failure its kind, in every call", async () => {
    const { joan, board } = await setUp(transport);
    const { id } = joan.addTask();
    const { columns } = await board.describe();
    const tag = joan.createTag("Ready");
    const calls = {
      describe: () => board.describe(),
      create: () => board.create({ columns: [], tags: ["New"] }),
      listTasks: () => list(board),
      getTask: () => board.getTask(id),
      createTask: () => board.createTask({ title: "T", description: "", column: columns[0] }),
      editTask: () => board.editTask(id, { title: "T" }),
      moveTask: () => board.moveTask(id, columns[1]),
      addTag: () => board.addTag(id, tag),
      removeTag: () => board.removeTag(id, tag),
      listComments: () => board.listComments(id),
      addComment: () => board.addComment(id, { body: "x", idempotencyKey: "x" }),
      put: () => board.documents.put(id, { name: "plan.md", content: "x" }),
      diagnose: () => board.diagnose(),
    };
    for (const [fault, kind] of FAULTS) {
      joan.intercept = () => fault;
      for (const [name, call] of Object.entries(calls)) {
        expect(await kindOf(call()), `${name} on ${JSON.stringify(fault)}`).toBe(kind);
      }
    }
  });

  it("never reads a reply of the wrong shape as an empty board", async () => {
    const { joan, board } = await setUp(transport, { envelope: "results" });
    const { id } = joan.addTask();
    expect(await kindOf(board.describe())).toBe("unavailable");
    expect(await kindOf(list(board))).toBe("unavailable");
    joan.intercept = () => ({ body: { id } });
    expect(await kindOf(board.getTask(id))).toBe("unavailable");
  });

  it("tells a wrong token from a wrong project, an outage and a firewall", async () => {
    const { joan, board } = await setUp(transport);
    await expect(boardOn(joan, transport, { token: "stale" }).describe()).rejects.toMatchObject({
      kind: "auth",
      message: expect.stringContaining("joan-mcp login"),
    });
    const elsewhere = boardOn(joan, transport, { projectId: randomUUID() });
    expect(await kindOf(elsewhere.getTask(randomUUID()))).toBe("not-found");

    joan.intercept = () => ({ status: 500, body: { error: "Internal error" } });
    expect(await kindOf(board.describe())).toBe("unavailable");
    joan.intercept = () => undefined;
    await board.describe();

    joan.intercept = () => ({ status: 403, body: "error code: 1010" });
    await expect(board.describe()).rejects.toMatchObject({
      kind: "unavailable",
      message: expect.stringContaining("firewall"),
    });
    await joan.close();
    expect(await kindOf(board.describe())).toBe("unavailable");
  });

  it("refuses an http address on another machine, before it sends anything", async () => {
    const { joan } = await setUp(transport);
    expect(() => boardOn(joan, transport, { apiUrl: "http://joan.invalid/api/v1" })).toThrow(
      /must be an https URL/,
    );
  });

  it("gives up on a request that hangs", async () => {
    const { joan, board } = await setUp(transport, {}, { timeoutMs: 100 });
    joan.intercept = () => ({ hang: true });
    expect(await kindOf(list(board))).toBe("unavailable");
  });

  it("sends a write once, even if it was applied and not acknowledged", async () => {
    const { joan, board } = await setUp(transport);
    const { id } = joan.addTask();
    joan.failOnce(/^POST/, { applied: true, status: 201, body: "" });
    expect(await kindOf(board.addComment(id, { body: "once", idempotencyKey: "k" }))).toBe("unavailable");
    expect(joan.view(id).comments).toEqual(["once"]);
  });

  it("stops waiting when the signal aborts, and leaves no listener on it", async () => {
    const { joan, board } = await setUp(transport);
    const controller = new AbortController();
    const { signal } = controller;
    await board.describe({ signal });
    expect(getEventListeners(signal, "abort")).toEqual([]);

    joan.intercept = () => {
      controller.abort(new Error("Stopped"));
      return { hang: true };
    };
    await expect(board.describe({ signal })).rejects.toThrow("Stopped");
  });

  it("keeps the token and control characters out of messages", async () => {
    const { joan, board } = await setUp(transport);
    await board.describe();
    joan.intercept = () => ({ status: 400, body: { error: `\u001b[2JBad ${TOKEN} ${"x".repeat(9000)}` } });
    const { message } = await board.describe().catch((error) => error);
    expect(message).toContain("[2JBad [redacted] xxx");
    expect(message).not.toContain("\u001b");
    expect(message.length).toBeLessThan(500);
  });
});
