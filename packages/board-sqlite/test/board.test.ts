import { existsSync } from "node:fs";
import { join } from "node:path";
import definition from "@joan-agents/board-sqlite";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { collect, draft, named, open, temporaryFolder, temporaryPath } from "./support.js";

describe("the definition", () => {
  it.each([
    [undefined, "state/board.db"],
    ["boards/team.db", "boards/team.db"],
  ])("with path %s, creates %s with the workflow's columns", async (path, expected) => {
    const directory = temporaryFolder();
    const columns = { todo: "Inbox", analyse: "Refine", development: "Build" };
    const context = { env: {}, directory, stateDirectory: join(directory, "state"), columns, warn() {} };
    const board = await definition.create({ path }, context);
    expect((await board.describe()).columns).toEqual(["Inbox", "Refine", "Build"].map(named));
    expect(existsSync(join(directory, expected))).toBe(true);
    await board.close();
  });
});

describe("text", () => {
  it.each([
    "",
    "a\0b",
    "\ud800 lone \udc00",
    "\ufeffmark",
    "007",
    "1e3",
    "导出 🚀\r\n ",
    "'; DROP TABLE tasks; --",
  ])("keeps %j whole in every field", async (text) => {
    const board = open();
    const id = `id${text}`;
    const author = { id: text, name: text, bot: false, trusted: true };
    await board.create({ columns: [text], tags: [] });
    await board.importTasks([
      { id, title: text, description: text, column: named(text), tags: [named(text)] },
    ]);
    await board.addComment(id, { body: text, idempotencyKey: text, author });
    await board.documents.put(id, { name: text, content: text });

    expect(
      await collect(board.listTasks({ columns: [named(text)], tag: named(text), withComments: true })),
    ).toMatchObject([
      { id, title: text, description: text, column: text, tags: [text], comments: [{ body: text, author }] },
    ]);
    expect((await board.documents.get(id, text)).content).toBe(text);
  });

  it("refuses what is past its limits, and keeps what was there", async () => {
    const board = open();
    const { id } = await board.createTask(draft("Title", "Before"));
    const long = "x".repeat(board.limits.descriptionLength + 1);
    await expect(board.editTask(id, { title: "New", description: long })).rejects.toMatchObject({
      kind: "invalid",
    });
    await expect(board.addComment(id, { body: long, idempotencyKey: "k" })).rejects.toThrow(
      /at most 16777216/,
    );
    expect(await board.getTask(id)).toMatchObject({ title: "Title", description: "Before", comments: [] });
  });
});

describe("imports", () => {
  const row = (id: string) => ({ ...draft(`Row ${id}`), id });

  it("keep ids and file order across pages, and add nothing the second time", async () => {
    const board = open();
    const ids = Array.from({ length: 1200 }, (_, index) => String(1200 - index));
    expect(await board.importTasks(ids.map(row))).toEqual({ imported: 1200 });
    expect(await board.importTasks(ids.map(row))).toEqual({ imported: 0 });
    const tasks = await collect(board.listTasks({}));
    expect(tasks.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt)).map(({ id }) => id)).toEqual(ids);
    expect(new Set(tasks.map(({ createdAt }) => createdAt)).size).toBe(1200);
    expect(Date.parse(tasks.at(-1).createdAt)).toBeLessThanOrEqual(Date.now());
    expect((await board.getTask("#7")).id).toBe("7");
  });

  it("never collide with generated ids, before or after", async () => {
    const board = open();
    const first = await board.createTask(draft("First"));
    expect(await board.importTasks(["1", "2", "T-2", "T-3"].map(row))).toEqual({ imported: 4 });
    const second = await board.createTask(draft("Second"));
    expect([first.id, second.id]).toEqual(["T-1", "T-4"]);
  });

  it("add all rows or none", async () => {
    const board = open();
    await expect(board.importTasks([row("1"), { ...row("2"), column: named("Nowhere") }])).rejects.toThrow(
      /Nowhere/,
    );
    expect(await collect(board.listTasks({}))).toEqual([]);
  });
});

it("never repeats a time or goes back, even when the system clock does", async () => {
  const path = temporaryPath();
  const task = await open(path).createTask(draft("Title"));
  const now = vi.spyOn(Date, "now").mockReturnValue(0);
  onTestFinished(() => now.mockRestore());
  const comment = await open(path).addComment(task.id, { body: "Later", idempotencyKey: "k" });
  expect(Date.parse(comment.createdAt)).toBe(Date.parse(task.createdAt) + 1);
});

it("lets a caller write while it lists, and leaves out a task that has moved since", async () => {
  const board = open();
  const tasks = [];
  for (let n = 0; n < 100; n++) tasks.push(await board.createTask(draft(`Task ${n}`)));
  const seen = [];
  for await (const task of board.listTasks({ columns: [named("To Do")] })) {
    seen.push(task.title);
    await board.moveTask(tasks[99].id, named("Analyse"));
  }
  expect(seen).toEqual(tasks.slice(0, 99).map(({ title }) => title));
});

describe("watch", () => {
  function watching(board) {
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const events = board.watch({ signal: stop.signal })[Symbol.asyncIterator]();
    return { stop, next: async () => (await events.next()).value };
  }

  it("names each task that another connection changes, and tells edits from the rest", async () => {
    const path = temporaryPath();
    const writer = open(path);
    const { id } = await writer.createTask(draft("Title"));
    await writer.createTask(draft("Left alone"));
    const { next, stop } = watching(open(path));

    const changes = [
      [true, () => writer.editTask(id, { description: "More" })],
      [false, () => writer.addComment(id, { body: "Hello", idempotencyKey: "k" })],
      [false, () => writer.addTag(id, named("Ready"))],
      [false, () => writer.removeTag(id, named("Ready"))],
      [false, () => writer.moveTask(id, named("Analyse"))],
      [false, () => writer.documents.put(id, { name: "plan.md", content: "Plan" })],
    ];
    for (const [textEdited, change] of changes) {
      await change();
      expect(await next()).toEqual({ taskIds: [id], textEdited });
    }

    await writer.editTask(id, { title: "Title" });
    await writer.removeTag(id, named("Ready"));
    const added = await writer.createTask(draft("New"));
    expect(await next()).toEqual({ taskIds: [added.id], textEdited: false });
    stop.abort();
    expect(await next()).toBeUndefined();
  });

  it("reports a large import in batches, and an edit that it buried", async () => {
    const board = open();
    const { id } = await board.createTask(draft("Title"));
    const { next } = watching(board);
    await board.editTask(id, { title: "Edited" });
    await board.importTasks(
      Array.from({ length: 600 }, (_, index) => ({ ...draft("Row"), id: String(index) })),
    );
    await board.addTag(id, named("Ready"));
    expect([(await next()).taskIds.length, (await next()).taskIds.length]).toEqual([500, 100]);
    expect(await next()).toEqual({ taskIds: [id], textEdited: true });
  });
});
