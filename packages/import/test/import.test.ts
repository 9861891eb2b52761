import { createHash } from "node:crypto";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { memoryBoard } from "@joan-agents/board-memory";
import { sqliteBoard } from "@joan-agents/board-sqlite";
import { type Board, BoardError, boardClient } from "@joan-agents/core";
import { withFaults } from "@joan-agents/core/testing";
import { importBacklog, parseBacklog } from "@joan-agents/import";
import { describe, expect, it, onTestFinished } from "vitest";

const rowsOf = (text: string) => parseBacklog(text).tasks;
const rows = rowsOf("id,title,body\nA-1,One,See http://x.test\n,Same,\n,Same,\nA-4,Four,* a_b\n");
const titles = async (board: Board) => (await boardClient({ board }).list()).map(({ title }) => title);

function scratch(name: string) {
  const directory = mkdtempSync(join(tmpdir(), "joan-agents-import-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return join(directory, name);
}

function keepsIds() {
  const board = sqliteBoard({ path: scratch("board.db") });
  onTestFinished(() => board.close?.());
  return board;
}

const noWaiting = { now: Date.now, sleep: async () => {} };
const choosesIds = (): Board => ({ ...memoryBoard(), importTasks: undefined });

describe.each([
  ["keeps ids", keepsIds],
  ["chooses ids", choosesIds],
])("importing onto a board that %s", (_, open) => {
  it("adds every row once, with the onlyTag", async () => {
    const options = { board: open(), workflow: { onlyTag: "ours" } };
    expect(await importBacklog(rows, options)).toEqual({ imported: 4, skipped: 0 });
    expect(await importBacklog(rows, options)).toEqual({ imported: 0, skipped: 4 });
    expect(await boardClient(options).list({ tag: "ours", column: "To Do" })).toHaveLength(4);
  });

  it("adds nothing when the board would refuse one row", async () => {
    const inner = open();
    const board = { ...inner, limits: { ...inner.limits, descriptionLength: 5 } };
    await expect(importBacklog(rowsOf("title,body\nA,ok\nB,too long"), { board })).rejects.toThrow("Line 3");
    await expect(importBacklog(rowsOf("id,title\n1,A\n1,B"), { board })).rejects.toThrow("Lines 2 and 3");
    expect(await titles(board)).toEqual([]);
  });

  it("writes parents and blockers with the board's keys, and adds nothing the second time", async () => {
    const warnings: string[] = [];
    const options = { board: open(), onEvent: ({ message }: { message: string }) => warnings.push(message) };
    const linked = rowsOf(
      'id,title,body,parent,blocked by\nc,Child,Text,p,"b, gone"\np,Parent,,,\nb,Blocker,,,',
    );
    await importBacklog(linked, options);
    const tasks = Object.fromEntries((await boardClient(options).list()).map((task) => [task.title, task]));
    expect((await options.board.getTask(tasks.Child.id)).description).toBe(
      `Part of ${tasks.Parent.key}\n\nBlocked by ${tasks.Blocker.key}\n\nText`,
    );
    expect(warnings).toEqual([expect.stringContaining("the link to gone was left out")]);
    expect((await importBacklog(linked, options)).imported).toBe(0);
  });

  it("keeps two repositories' equal numbers apart, in one file or in two", async () => {
    const options = { board: open(), historyFile: scratch("history.jsonl") };
    const [api, web] = ["api", "web"].map((name) => ({
      number: 1,
      title: name,
      url: `https://x.test/o/${name}/issues/1`,
    }));
    const counts = [];
    for (const issues of [[api], [web], [web], [api, web], [web, api]]) {
      counts.push((await importBacklog(rowsOf(JSON.stringify(issues)), options)).imported);
    }
    expect(counts).toEqual([1, 1, 0, 0, 0]);
  });

  it.each([
    ["Summary,Issue Type,Description\nA,Bug,h2. Steps", "Summary,Description\nA,h2. Steps"],
    ['{"id": 9001, "iid": 4, "title": "A"}', '{"id": 9001, "title": "A"}'],
    ["Name,Clave,Descripción\nA,K-1,Texto", "Name\nA"],
  ])("knows a row that was imported as a plain table: %j", async (file, asPlain) => {
    const options = { board: open() };
    await importBacklog(rowsOf(asPlain), options);
    expect((await importBacklog(rowsOf(file), options)).imported).toBe(0);
  });

  it("warns when another file's ids hide a row", async () => {
    const warnings: string[] = [];
    const options = {
      board: open(),
      historyFile: scratch("history.jsonl"),
      onEvent: ({ message }: { message: string }) => warnings.push(message),
    };
    await importBacklog(rows, options);
    expect(await importBacklog(rowsOf("id,title\nA-1,Other\nB,New\nB,New"), options)).toEqual({
      imported: 1,
      skipped: 2,
    });
    expect(warnings).toEqual([expect.stringContaining("its id, A-1, belongs to a task with another title")]);
  });
});

// These are the ids that version 0.2.0 gave the rows.
it.each([
  ["- [ ] Loans\u00a0now\n  Lend.  \n  Soon.", "Loans\u00a0now\nLend.  \nSoon."],
  ["Story Name,User Story\nRenew,I want to renew", "I want to renew\n"],
  ["Título,Definition of Done\nRenovar,Funciona", "Renovar\n"],
])("knows a row under the id that an earlier release gave it: %j", async (file, hashed) => {
  const board = keepsIds();
  const id = `row-${createHash("sha256").update(hashed).digest("hex").slice(0, 10)}`;
  await importBacklog(rowsOf(`id,title\n${id},As it was`), { board });
  expect((await importBacklog(rowsOf(file), { board })).imported).toBe(0);
});

describe("importing onto a board that chooses ids", () => {
  it.each([0, 1, 2, 3].flatMap((at) => [[at, "before"] as const, [at, "after"] as const]))(
    "finishes an import that stopped at write %i, %s it applied",
    async (at, fault) => {
      const board = choosesIds();
      const historyFile = scratch("history.jsonl");
      const failing = withFaults(board, ({ index }) => (index === at ? fault : undefined));
      await expect(importBacklog(rows, { board: failing, historyFile })).rejects.toThrow();
      await importBacklog(rows, { board, historyFile, clock: noWaiting });
      expect(await titles(board)).toEqual(["One", "Same", "Same", "Four"]);
    },
  );

  it("looks again for a task whose create was still under way, and does not repeat it", async () => {
    const board = choosesIds();
    const historyFile = scratch("history.jsonl");
    let finishCreate: () => Promise<unknown>;
    const createTask = async (draft) => {
      finishCreate = () => board.createTask({ ...draft, idempotencyKey: undefined });
      throw new BoardError("unavailable", "The gateway timed out.");
    };
    await expect(importBacklog(rows, { board: { ...board, createTask }, historyFile })).rejects.toThrow();
    await importBacklog(rows, { board, historyFile, clock: { now: Date.now, sleep: () => finishCreate() } });
    expect(await titles(board)).toEqual(["One", "Same", "Same", "Four"]);
  });

  it("asks the tracker's adapter about every row before it writes one", async () => {
    function checkText({ title }) {
      if (title === "Four") throw new BoardError("invalid", "The title is too wide.");
    }
    const board = { ...choosesIds(), checkText };
    await expect(importBacklog(rows, { board })).rejects.toThrow("Line 5: The title is too wide. Nothing");
    expect(await titles(board)).toEqual([]);
  });

  it.each([
    [1, "after"],
    [2, "before"],
  ])("makes a link once, when the import was interrupted at write %i, %s it applied", async (at, fault) => {
    const links: string[] = [];
    const board = { ...choosesIds(), linkTask: async (_, { kind }) => links.push(kind) > 0 };
    const options = { historyFile: scratch("history.jsonl"), clock: noWaiting };
    const linked = rowsOf("id,title,blocked by\na,A,\nb,B,a");
    const failing = withFaults(board, ({ index }) => (index >= at ? fault : undefined));
    await importBacklog(linked, { ...options, board: failing }).catch(() => undefined);
    expect(links).toEqual([]);
    await importBacklog(linked, { ...options, board });
    await importBacklog(linked, { ...options, board });
    expect(links).toEqual(["blocker"]);
  });

  it("makes the tracker's own links, and ends on a circle", async () => {
    const links: string[] = [];
    const linkTask = async (_: string, { kind }: { kind: string }) => links.push(kind) > 0;
    const circle = rowsOf("id,title,parent,blocked by\na,A,b,b\nb,B,,a");
    expect((await importBacklog(circle, { board: { ...choosesIds(), linkTask } })).imported).toBe(2);
    expect(links).toEqual(["parent", "blocker"]);
  });

  it("knows a task by its text after the tracker has rewritten it", async () => {
    const board = choosesIds();
    await boardClient({ board }).add({ title: "One", description: "See [http://x.test](<http://x.test>)" });
    await boardClient({ board }).add({ title: "Four", description: "Another task of that name" });
    expect(await importBacklog(rows, { board })).toEqual({ imported: 3, skipped: 1 });
  });

  it("knows an edited task by its history, even one with a half-written line", async () => {
    const options = { board: choosesIds(), historyFile: scratch("history.jsonl") };
    appendFileSync(options.historyFile, '{"v":1,"ro');
    await importBacklog(rows, options);
    for (const { id } of await boardClient(options).list())
      await options.board.editTask(id, { description: "Edited" });
    expect((await importBacklog(rows, options)).imported).toBe(0);
  });

  it("keeps to the board's pace", async () => {
    const inner = choosesIds();
    const board = { ...inner, limits: { ...inner.limits, writeIntervalMs: 1000 } };
    let time = 0;
    const clock = {
      now: () => time,
      async sleep(ms: number) {
        time += ms;
      },
    };
    await importBacklog(rows, { board, clock });
    expect(time).toBeGreaterThanOrEqual(3000);
  });
});
