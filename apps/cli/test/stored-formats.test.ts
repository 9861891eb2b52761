// What version 0.1.0 wrote. When one of these fails, mend the reader: users' boards hold the same.
import { readFileSync } from "node:fs";
import { memoryBoard } from "@joan-agents/board-memory";
import { sqliteBoard } from "@joan-agents/board-sqlite";
import {
  type Board,
  boardClient,
  type Comment,
  type Document,
  openJournal,
  type Task,
} from "@joan-agents/core";
import { describe, expect, it } from "vitest";
import { workspace } from "./support/cli.js";
import { REPOSITORY } from "./support/soak.js";

const fixture = (name: string) => readFileSync(new URL(`fixtures/stored-v1/${name}`, import.meta.url));

type Thread = Task & { comments: Comment[]; document?: Document };

const { threads, ...layout } = JSON.parse(fixture("threads.json").toString()) as Awaited<
  ReturnType<Board["describe"]>
> & { threads: Thread[] };

/** Each task's state, and the kinds of its comments. A plan's numbered comments are shown as `plan`. */
const EXPECTED = {
  "T-1": ["needs-answer", "questions person questions person"],
  "T-2": ["invalid", "invalid"],
  "T-3": ["paused", "questions person pause"],
  "T-4": ["needs-review", "questions person ready plan"],
  "T-5": ["needs-review", "ready plan"],
  "T-6": ["needs-review", "ready plan plan plan plan"],
  "T-7": ["needs-review", "ready plan person plan person plan person reply"],
  "T-8": ["needs-review", "ready plan person reply"],
  "T-9": ["needs-review", "ready plan person closing plan"],
  "T-10": ["handed-over", "ready plan person closing"],
};
const UNDER_REVIEW = ["T-4", "T-5", "T-6", "T-7", "T-8", "T-9"];

function storedProject() {
  return workspace({
    ...REPOSITORY,
    ".joan-agents.json": { board: { type: "sqlite" } },
    ".joan-agents/board.db": fixture("board.db"),
    ".joan-agents/journal.jsonl": fixture("journal.jsonl"),
  });
}

async function withBoard<T>(project: ReturnType<typeof workspace>, use: (board: Board) => Promise<T>) {
  const board = sqliteBoard({ path: project.path(".joan-agents/board.db") });
  return use(board).finally(() => board.close?.());
}

function readAll(project: ReturnType<typeof workspace>) {
  return withBoard(project, async (board) => {
    const tasks = await boardClient({ board }).list();
    const read = async ({ id }: Task) => ({
      ...((await board.getTask(id)) as Task),
      comments: await board.listComments(id),
      document: await board.documents?.get?.(id, `plan-${id}.md`),
    });
    return Promise.all(tasks.map(read));
  });
}

describe("the threads of version 0.1.0", () => {
  const find = (id: string) => threads.find((thread) => thread.id === id);
  const tracker: Board = {
    ...memoryBoard(),
    describe: async () => layout,
    getTask: async (id) => find(id),
    listComments: async (id) => find(id)?.comments ?? [],
    documents: { put: async () => ({}), get: async (id) => find(id)?.document },
  };

  it.each(Object.entries(EXPECTED))("%s reads as it did", async (id, [state, kinds]) => {
    const view = await boardClient({ board: tracker }).show(id);
    expect([view?.state, view?.comments.map(({ kind }) => kind).join(" ")]).toEqual([state, kinds]);
    if (!kinds?.includes("plan")) return;
    expect(view?.plan?.document).toMatchObject({
      branch: `feature/${view?.task.title.toLowerCase().replaceAll(" ", "-")}`,
      commit: "0123456789abcdef0123456789abcdef01234567",
      criteria: [{ id: "AC-1", text: "One row for each invoice" }],
      subtasks: [
        { id: "DES-1", text: "Choose the columns" },
        {
          id: "DEV-1",
          dependsOn: ["DES-1"],
          files: [{ path: "src/invoices.js", action: "change" }],
          covers: ["AC-1"],
        },
        { id: "TEST-1", dependsOn: ["DEV-1"], files: [{ path: "test/export.test.js", action: "create" }] },
      ],
    });
  });
});

describe("the journal of version 0.1.0", () => {
  it("gives the same spend", async () => {
    const project = storedProject();
    const journal = openJournal(project.path(".joan-agents/journal.jsonl"));
    const day = threads[0]?.createdAt.slice(0, 10) ?? "";
    expect(await journal.spentOn(day)).toEqual({
      calls: 13,
      inputTokens: 13_000,
      outputTokens: 1300,
      costUsd: expect.closeTo(0.036, 6),
      unpricedTokens: 1100,
    });
    expect(await journal.spentBy("T-1")).toMatchObject({ calls: 2 });
  });
});

describe("the database of version 0.1.0", () => {
  it("opens whole, and a pass over it writes nothing", async () => {
    const project = storedProject();
    expect(await readAll(project)).toMatchObject(threads);
    const before = await readAll(project);
    await project.json(["run"]);
    expect(await readAll(project)).toEqual(before);
    expect(project.read(".joan-agents/journal.jsonl")).toBe(fixture("journal.jsonl").toString());
  });

  it("carries on when people answer and approve", async () => {
    const project = storedProject();
    await withBoard(project, async (board) => {
      const client = boardClient({ board });
      await client.comment("T-1", "1: yes");
      for (const id of UNDER_REVIEW) await client.approve(id);
    });
    await project.json(["run"]);

    const after = new Map((await readAll(project)).map((thread) => [thread.id, thread]));
    const added = (id: string) =>
      after
        .get(id)
        ?.comments.slice(threads.find((thread) => thread.id === id)?.comments.length)
        .map(({ body }) => body);
    expect(added("T-1")?.[1]).toMatch(/^(?:Clarification received\.|## Clarification Needed)/);
    for (const id of UNDER_REVIEW) {
      expect(after.get(id), id).toMatchObject({ column: "Development", tags: ["Planned"] });
      expect(added(id), id).toEqual(["@approve-plan", expect.stringMatching(/^Plan approved\./)]);
      expect(
        after.get(id)?.description.match(/^- \[ \] TEST-1: Test the export \(depends: DEV-1\)$/gm),
        id,
      ).toHaveLength(1);
    }
    expect(after.get("T-8")?.description).toContain("DEV-1: Stream the export");
    expect(after.get("T-9")?.description).toContain("- [x] DES-1");
  });
});
