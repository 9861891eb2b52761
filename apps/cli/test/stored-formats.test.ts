// What each release wrote. When one of these fails, mend the reader: users' boards hold the same.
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

type Thread = Task & { comments: Comment[]; document?: Document };

/** One release's fixtures: as a project on the local board, and as a tracker that holds only the threads. */
function stored(folder: string, threadsFile = "threads.json") {
  const fixture = (name: string) => readFileSync(new URL(`fixtures/${folder}/${name}`, import.meta.url));
  const { threads, columns, tags, ...traits } = JSON.parse(fixture(threadsFile).toString()) as Awaited<
    ReturnType<Board["describe"]>
  > & { threads: Thread[] };
  const find = (id: string) => threads.find((thread) => thread.id === id);
  const tracker: Board = {
    ...memoryBoard(),
    ...traits,
    describe: async () => ({ columns, tags }),
    getTask: async (id) => find(id),
    listComments: async (id) => find(id)?.comments ?? [],
    documents: { put: async () => ({}), get: async (id) => find(id)?.document },
  };
  const storedProject = () =>
    workspace({
      ...REPOSITORY,
      ".joan-agents.json": { board: { type: "sqlite" } },
      ".joan-agents/board.db": fixture("board.db"),
      ".joan-agents/journal.jsonl": fixture("journal.jsonl"),
    });
  return { fixture, threads, tracker, storedProject };
}

const FIRST = stored("stored-v1");
const SECOND = stored("stored-v2");
const THIRD = stored("stored-v3");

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

async function withBoard<T>(project: ReturnType<typeof workspace>, use: (board: Board) => Promise<T>) {
  const board = sqliteBoard({ path: project.path(".joan-agents/board.db") });
  return use(board).finally(() => board.close?.());
}

/** Every open task, and those of `threads` that are closed. */
function readAll(project: ReturnType<typeof workspace>, threads: Thread[]) {
  return withBoard(project, async (board) => {
    const tasks = [...threads, ...(await boardClient({ board }).list())];
    const read = async (id: string) => ({
      ...((await board.getTask(id)) as Task),
      comments: await board.listComments(id),
      document: await board.documents?.get?.(id, `plan-${id}.md`),
    });
    return Promise.all([...new Set(tasks.map(({ id }) => id))].map(read));
  });
}

describe("the threads of the first release", () => {
  const { tracker } = FIRST;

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

describe("the journal of the first release", () => {
  it("gives the same spend", async () => {
    const { storedProject, threads } = FIRST;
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

describe.each([
  ["first", FIRST],
  ["second", SECOND],
  ["third", THIRD],
])("the database of the %s release", (_, { fixture, storedProject, threads }) => {
  it("opens whole, and a pass over it writes nothing", async () => {
    const project = storedProject();
    expect(await readAll(project, threads)).toMatchObject(threads);
    const before = await readAll(project, threads);
    await project.json(["run"]);
    expect(await readAll(project, threads)).toEqual(before);
    expect(project.read(".joan-agents/journal.jsonl")).toBe(fixture("journal.jsonl").toString());
  });
});

describe("the board of the first release", () => {
  it("carries on when people answer and approve", async () => {
    const { storedProject, threads } = FIRST;
    const project = storedProject();
    await withBoard(project, async (board) => {
      const client = boardClient({ board });
      await client.comment("T-1", "1: yes");
      for (const id of UNDER_REVIEW) await client.approve(id);
    });
    await project.json(["run"]);

    const after = new Map((await readAll(project, threads)).map((thread) => [thread.id, thread]));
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

describe("the second release", () => {
  const { storedProject, threads, tracker } = SECOND;
  const amended = [{ id: "AC-2", was: "Drafts are left out", now: "Drafts are marked" }];
  const parts = [{ title: "Export the rows" }, { title: "Mail the export", dependsOn: [1] }];

  it.each([
    ["T-1", "needs-review", "ready plan person reply", { plan: { number: 1 } }],
    ["T-2", "needs-answer", "questions", { recommendation: { kind: "duplicate", tasks: ["T-1"] } }],
    ["T-3", "needs-answer", "questions", { recommendation: { kind: "split", parts } }],
    ["T-4", "needs-answer", "ready questions", { asked: { questions: [{ text: "Stream the file?" }] } }],
    ["T-5", "needs-review", "ready plan person plan", { plan: { document: { amended } } }],
    ["T-6", "handed-over", "ready plan person closing", { task: { priority: "urgent" } }],
    ["T-7", "handed-over", "ready plan person closing reply", {}],
    ["T-8", "needs-review", "ready plan person closing person plan", { plan: { number: 2 } }],
    ["T-9", "outside", "ready plan", { task: { closed: true } }],
    ["T-10", "outside", "questions person reply reply", { splitInto: ["T-11", "T-12"] }],
  ])("%s reads as it did", async (id, state, kinds, rest) => {
    const view = await boardClient({ board: tracker }).show(id);
    expect(view).toMatchObject({ state, ...rest });
    expect(view?.hasQuestion).toBeFalsy();
    expect(view?.comments.map(({ kind }) => kind).join(" ")).toBe(kinds);
  });

  it("gives the same spend", async () => {
    const journal = openJournal(storedProject().path(".joan-agents/journal.jsonl"));
    expect(await journal.spentOn(threads[0]?.createdAt.slice(0, 10) ?? "")).toMatchObject({
      calls: 24,
      costUsd: expect.closeTo(0.072, 6),
    });
  });

  it("keeps its blockers, remarks, ticks and posted checks", async () => {
    const repository = {
      changedSince: async () => [],
      listFiles: async () => ["src/invoices.js"],
      currentBranches: async () => [],
      diff: async () => ({
        base: "0123456789",
        head: "89abcdef0123456789abcdef0123456789abcdef",
        files: [{ path: "src/invoices.js", status: "modified", kind: "other" }],
        hidden: 0,
      }),
    };
    await withBoard(storedProject(), async (board) => {
      const client = boardClient({ board, repository });
      expect((await client.next())?.id).toBe("T-7");
      expect((await client.brief("T-6")).markdown).toMatch(/T-1: Plan explained.*But quote the names/s);
      expect((await client.brief("T-7")).subtasks.map(({ ticked }) => ticked)).toEqual([true, false]);
      expect(await client.verify({ id: "T-7", post: true })).toMatchObject({ ok: false, posted: false });
      expect(await client.related("T-12")).toEqual(
        expect.arrayContaining([
          expect.objectContaining({ relation: "parent", key: "T-10" }),
          expect.objectContaining({ relation: "blocker", key: "T-11" }),
        ]),
      );
    });
  });

  it("carries on when people answer, approve and send back", async () => {
    const project = storedProject();
    await withBoard(project, async (board) => {
      const client = boardClient({ board });
      await client.comment("T-2", "No, it differs. The file must have one row for each credit note.");
      await client.approveSplit("T-3");
      await client.comment("T-4", "1: yes");
      for (const id of ["T-1", "T-5", "T-8"]) await client.approve(id);
      await client.revise("T-7", "Add a test for an empty list.");
    });
    await project.json(["run"]);

    await withBoard(project, async (board) => {
      const client = boardClient({ board });
      for (const id of ["T-2", "T-4", "T-7"]) expect((await client.show(id))?.state, id).toBe("needs-review");
      for (const id of ["T-1", "T-5", "T-8"]) expect((await client.show(id))?.state, id).toBe("handed-over");
      expect((await client.show("T-3"))?.splitInto).toEqual(["T-13", "T-14"]);
      expect((await client.brief("T-5")).markdown).toContain("AC-2: Drafts are marked");
      expect((await client.show("T-7"))?.plan?.markdown).toContain("Ticked so far: DEV-1");
      expect((await board.getTask("T-8"))?.description).toContain("- [x] DEV-1");
    });
  });
});

describe.each([
  ["hidden", THIRD],
  ["visible", stored("stored-v3", "threads-visible.json")],
])("the third release's threads with %s footers", (_, { tracker }) => {
  it.each([
    ["T-1", "needs-review", "ready plan person reply", {}],
    ["T-2", "needs-answer", "questions", { recommendation: { kind: "duplicate", tasks: ["T-1"] } }],
    ["T-3", "needs-answer", "questions", { recommended: "split" }],
    ["T-4", "needs-answer", "ready questions", { comments: [{ agent: "ba" }, { agent: "architect" }] }],
    ["T-5", "needs-review", "ready plan person plan", { plan: { number: 2 } }],
    ["T-6", "handed-over", "ready plan person closing", {}],
    ["T-7", "handed-over", "ready plan person closing reply", {}],
    ["T-8", "needs-review", "ready plan person closing person plan", { plan: { number: 2 } }],
    ["T-10", "outside", "questions person reply reply", { splitInto: ["T-11", "T-12"] }],
    ["T-13", "needs-review", "questions person ready plan", {}],
    ["T-14", "needs-review", "ready plan person person reply", {}],
    ["T-15", "needs-review", "ready plan person reply", {}],
  ])("%s reads as it did", async (id, state, kinds, rest) => {
    const client = boardClient({ board: tracker });
    const view = await client.show(id);
    expect(view).toMatchObject({ state, ...rest });
    expect([view?.hasQuestion, view?.requirementsChanged, view?.plan?.outdated].filter(Boolean)).toEqual([]);
    expect(view?.comments.map(({ kind }) => kind).join(" ")).toBe(kinds);
    if (state === "handed-over") expect((await client.brief(id)).approved).toBe(true);
  });
});

it("the third release's board keeps its attachments, answers and earlier revisions", async () => {
  await withBoard(THIRD.storedProject(), async (board) => {
    const client = boardClient({ board });
    const [file] = (await board.listAttachments?.((await board.getTask("T-13")) as Task, [])) ?? [];
    expect(Buffer.from(await file.read({ maxBytes: 100 })).toString()).toBe("Row 7 is too long.\n");
    expect((await client.brief("T-13")).markdown).toMatch(/Which columns\?.*1: number and total/s);
    expect(JSON.stringify((await client.show("T-5"))?.plan?.previous)).toContain("Invoices live in");
  });
});
