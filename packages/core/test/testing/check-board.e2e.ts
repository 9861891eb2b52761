import { memoryBoard } from "@joan-agents/board-memory";
import { type Board, BoardError } from "@joan-agents/core";
import { systemClock } from "@joan-agents/core/internal";
import { type CheckBoardOptions, checkBoard } from "@joan-agents/core/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";

type Quirk = (board: Board) => Partial<Board>;

function withQuirks(...quirks: Quirk[]) {
  let board = memoryBoard();
  for (const quirk of quirks) board = { ...board, ...quirk(board) };
  return board;
}

const check = (board: Board, options: CheckBoardOptions = {}) =>
  checkBoard(board, { pageSize: 10, ...options });

const mapTasks =
  (map): Quirk =>
  (board) => ({
    createTask: (draft) => board.createTask(draft).then(map),
    getTask: (id) => board.getTask(id).then((task) => task && map(task)),
    async *listTasks(query) {
      for await (const task of board.listTasks(query)) yield map(task);
    },
  });

const mapComments =
  (map): Quirk =>
  (board) => ({
    addComment: (id, draft) => board.addComment(id, draft).then(map),
    listComments: (id) => board.listComments(id).then((comments) => comments.map(map)),
  });

const mapDocuments =
  (map): Quirk =>
  ({ documents }) => ({
    documents: {
      ...documents,
      get: (id, name) => documents.get(id, name).then((found) => found && map(found)),
    },
  });

const mapText = (map): Quirk[] => [
  () => ({ keepsMarkdown: false, hidesHtmlComments: false }),
  mapTasks((task) => ({ ...task, description: map(task.description) })),
  mapComments((comment) => ({ ...comment, body: map(comment.body) })),
  mapDocuments((document) => ({ ...document, content: map(document.content) })),
];

const ignoresKeys: Quirk = (board) => ({
  addComment: (id, draft) => board.addComment(id, { ...draft, idempotencyKey: crypto.randomUUID() }),
});

/** Like a rule on the tracker's side, which runs when a tag is added. */
const handsOverOn =
  (name: string): Quirk =>
  (board) => ({
    async addTag(id, tag) {
      if (tag.name !== name) return board.addTag(id, tag);
      await board.addTag(id, { id: "Planned", name: "Planned" });
      await board.moveTask(id, { id: "Development", name: "Development" });
    },
  });

const wholeSeconds = (time: string) => time.replace(/\.\d+Z$/, "Z");

describe("passes a tracker that", () => {
  const rewrite = (text: string) =>
    text
      .replace(/^( *)- /gm, "$1* ")
      .replaceAll("[x]", "[X]")
      .replace(/(`[^`]*`)|\\?_/g, (_, code) => code ?? "\\_")
      .trim();

  it.each<[string, Quirk[]]>([
    ["rewrites Markdown", [ignoresKeys, ...mapText(rewrite)]],
    ["ends lines with CRLF", mapText((text) => text.replace(/\r?\n/g, "\r\n"))],
    ["has no documents", [ignoresKeys, () => ({ documents: undefined })]],
    ["cannot read documents back", [({ documents }) => ({ documents: { put: documents.put } })]],
    [
      "has the shortest comments",
      [() => ({ documents: undefined, limits: { commentLength: 2000, descriptionLength: 2000 } })],
    ],
    ["moves a planned card itself", [handsOverOn("Planned")]],
    ["approves every plan itself", [handsOverOn("Plan-Pending-Approval")]],
    [
      "asks for an hour between writes",
      [({ limits }) => ({ limits: { ...limits, writeIntervalMs: 3_600_000 } })],
    ],
    [
      "has whole-second times",
      [
        mapComments((comment) => ({ ...comment, createdAt: wholeSeconds(comment.createdAt) })),
        mapDocuments((document) => ({ ...document, updatedAt: wholeSeconds(document.updatedAt) })),
      ],
    ],
  ])("%s", async (_, quirks) => {
    expect((await check(withQuirks(...quirks))).passed).toContain("interrupted writes");
  });

  it("was checked before, and has tasks of its own, which stay as they were", async () => {
    const board = memoryBoard();
    const own = await board.createTask({
      title: "Ours",
      description: "",
      column: { id: "To Do", name: "To Do" },
    });
    expect(await check(board)).toEqual(await check(board));
    expect([await board.getTask(own.id), await board.listComments(own.id)]).toEqual([own, []]);
  });

  it("writes as a bot, given a way to comment as a person", async () => {
    const tracker = memoryBoard();
    const author = { id: "app", name: "App", bot: true, trusted: true };
    const board = { ...tracker, addComment: (id, draft) => tracker.addComment(id, { ...draft, author }) };
    await expect(check(board)).rejects.toThrow(/Pass the commentAsPerson option/);
    const commentAsPerson = (id, body) => tracker.addComment(id, { body, idempotencyKey: body });
    expect((await check(board, { commentAsPerson })).passed).toContain("interrupted writes");
  });
});

describe("names the bug and the fix for an adapter that", () => {
  const failing = (error: unknown) => () => Promise.reject(error);

  /** Lag that spares the clean run: the first read after a closing comment lacks it. */
  const lagsAtTheEnd: Quirk = (board) => {
    const hidden = new Set<string>();
    return {
      async addComment(id, draft) {
        const comment = await board.addComment(id, draft);
        if (
          draft.body.startsWith("Plan approved") &&
          !(await board.getTask(id)).tags.some((tag) => /^Kit-k/.test(tag))
        )
          hidden.add(id);
        return comment;
      },
      async listComments(id) {
        const comments = await board.listComments(id);
        return hidden.delete(id) ? comments.slice(0, -1) : comments;
      },
    };
  };

  it.each<[string, string, RegExp, Quirk[], CheckBoardOptions?]>([
    [
      "creates no tags",
      "columns and tags",
      /still lack 'Ready'.*Create every name/s,
      [() => ({ create: async () => {} })],
    ],
    [
      "gives times with no zone",
      "new tasks",
      /createdAt: expected ISO 8601 with a zone/,
      [mapTasks((task) => ({ ...task, createdAt: "2026-01-31 09:30:00" }))],
    ],
    [
      "gives null for no description",
      "new tasks",
      /description: .*expected string/,
      [mapTasks((task) => ({ ...task, description: task.description || null }))],
    ],
    ["gives a column's id", "new tasks", /not an id/, [mapTasks((task) => ({ ...task, column: "c-7" }))]],
    [
      "blanks the field that was not given",
      "edits",
      /Send only the fields/,
      [(board) => ({ editTask: (id, text) => board.editTask(id, { title: "", description: "", ...text }) })],
    ],
    [
      "crashes",
      "moves",
      /moveTask threw TypeError: oops/,
      [() => ({ moveTask: failing(new TypeError("oops")) })],
    ],
    [
      "fails to remove an absent tag",
      "tags",
      /removeTag of a tag that the task does not have threw.*as success/s,
      [
        (board) => ({
          async removeTag(id, tag) {
            if (!(await board.getTask(id)).tags.includes(tag.name))
              throw new BoardError("invalid", "Not there");
            await board.removeTag(id, tag);
          },
        }),
      ],
    ],
    [
      "ignores the tag of a query",
      "filters",
      /Filter in the adapter/,
      [(board) => ({ listTasks: ({ columns }) => board.listTasks({ columns }) })],
    ],
    [
      "repeats its first page",
      "filters",
      /twice.*next page/s,
      [
        (board) => ({
          async *listTasks(query) {
            for (let page = 0; page < 100; page++) yield* board.listTasks(query);
          },
        }),
      ],
    ],
    [
      "reads one page of tasks",
      "paging of tasks",
      /gave 10 of 15 new tasks.*every page/s,
      [
        (board) => ({
          async *listTasks(query) {
            const all = [];
            for await (const task of board.listTasks(query)) all.push(task);
            yield* all.slice(-10);
          },
        }),
      ],
    ],
    ["closes nothing", "closing", /Close that one task/, [() => ({ closeTask: async () => {} })]],
    ["sets no priority", "priorities", /the same way/, [() => ({ setPriority: async () => {} })]],
    [
      "clears the description with a priority",
      "priorities",
      /only that one task's priority/,
      [
        (board) => ({
          setPriority: (id, priority) =>
            board.setPriority(id, priority).then(() => board.editTask(id, { description: "" })),
        }),
      ],
    ],
    [
      "searches for all the words",
      "search",
      /Match any of the words/,
      [
        (board) => ({
          searchTasks: async (search) => (search.words.length > 1 ? [] : board.searchTasks(search)),
        }),
      ],
    ],
    [
      "forgets its links",
      "relations",
      /`blockers` are/,
      [() => ({ linkTask: async () => true, getRelations: async () => ({ children: [], blockers: [] }) })],
    ],
    ["shows closed tasks as open", "closed tasks", /Set Task.closed/, [], { closeTask() {} }],
    [
      "lists the newest comment first",
      "comments",
      /oldest first/,
      [(board) => ({ listComments: async (id) => (await board.listComments(id)).reverse() })],
    ],
    [
      "reads one page of comments",
      "paging of comments",
      /listComments holds 10 of 15/,
      [(board) => ({ listComments: async (id) => (await board.listComments(id)).slice(0, 10) })],
    ],
    [
      "brings part of a thread along",
      "paging of comments",
      /Leave Task.comments unset/,
      [mapTasks((task) => ({ ...task, comments: [] }))],
    ],
    [
      "does not trust itself",
      "own account",
      /post them again/,
      [mapComments((comment) => ({ ...comment, author: { ...comment.author, trusted: false } }))],
    ],
    ["decodes Latin-1", "non-Latin text", /UTF-8/, mapText((text) => Buffer.from(text).toString("latin1"))],
    [
      "flattens quotes",
      "Markdown",
      /must not become an approval/,
      mapText((text) => text.replace(/^> /gm, "")),
    ],
    [
      "wrongly claims to keep Markdown",
      "Markdown",
      /Leave keepsMarkdown unset/,
      [...mapText((text) => text.replace(/^- /gm, "* ")), () => ({ keepsMarkdown: true })],
    ],
    [
      "wrongly claims to keep HTML comments",
      "Markdown",
      /Leave hidesHtmlComments unset/,
      [...mapText((text) => text.replace(/<!--.*-->/, "")), () => ({ hidesHtmlComments: true })],
    ],
    [
      "escapes what is escaped",
      "descriptions written back",
      /Do not escape/,
      mapText((text) => text.replaceAll('"', '\\"')),
    ],
    [
      "cuts long comments",
      "limits",
      /Lower limits.commentLength/,
      [mapComments((comment) => ({ ...comment, body: comment.body.slice(0, 65_535) }))],
    ],
    [
      "counts its limit in bytes",
      "limits",
      /refused.*Lower limits.commentLength/s,
      [
        (board) => ({
          addComment: (id, draft) =>
            Buffer.byteLength(draft.body) > 65_536
              ? Promise.reject(new BoardError("invalid", "Too long"))
              : board.addComment(id, draft),
        }),
      ],
    ],
    [
      "throws for a missing task",
      "missing tasks",
      /Return undefined/,
      [(board) => ({ getTask: (id) => board.listComments(id).then(() => board.getTask(id)) })],
    ],
    [
      "reads a missing task's thread as empty",
      "missing tasks",
      /listComments succeeded.*"not-found"/s,
      [(board) => ({ listComments: (id) => board.listComments(id).catch(() => []) })],
    ],
    [
      "keeps a document's first version",
      "documents",
      /put replaces it/,
      [
        ({ documents }) => ({
          documents: {
            ...documents,
            put: async (id, document) =>
              (await documents.get(id, document.name)) ?? documents.put(id, document),
          },
        }),
      ],
    ],
    [
      "dates documents wrongly",
      "documents",
      /whether an approval still holds/,
      [mapDocuments((document) => ({ ...document, updatedAt: "2020-01-01T00:00:00Z" }))],
    ],
    [
      "accepts any webhook",
      "webhooks",
      /Verify the signature/,
      [() => ({ parseWebhook: async () => ({ taskIds: [] }) })],
    ],
    [
      "has a feed that lists nothing",
      "changes",
      /List each task that changed/,
      [() => ({ listChanges: async () => ({ taskIds: [], asOf: new Date().toISOString() }) })],
    ],
    [
      "lists the files of every comment",
      "attachments",
      /of the given comments only/,
      [
        (board) => ({
          listAttachments: async (task) => board.listAttachments(task, await board.listComments(task.id)),
        }),
      ],
    ],
    [
      "appends to a description that it has not read",
      "rewritten descriptions",
      /Pass the current description/,
      [(board) => ({ setBlock: (id, rewrite) => board.editTask(id, { description: rewrite("") }) })],
    ],
    ["watches nothing", "watching", /Yield the id/, [() => ({ async *watch() {} })]],
    [
      "drops the last line of a comment",
      "the workflow",
      /During the questions.*with their last line/s,
      [
        ignoresKeys,
        mapComments((comment) => ({ ...comment, body: comment.body.replace(/\n.*joan-agents ·.*\s*$/, "") })),
      ],
    ],
    [
      "shows a comment late",
      "interrupted writes",
      /After a stop before write 1 .* of the hand-over.*very next read/s,
      [ignoresKeys, lagsAtTheEnd],
    ],
    [
      "reads a refused token as an empty board",
      "auth errors",
      /listTasks succeeded.*never read as an empty board/s,
      [],
      { failures: { auth: () => memoryBoard() } },
    ],
    [
      "lets the client's error through",
      "unavailable errors",
      /threw TypeError: fetch failed.*new BoardError\("unavailable"/s,
      [],
      {
        failures: {
          unavailable: () =>
            withQuirks(() => ({
              listTasks: () => ({
                [Symbol.asyncIterator]: () => ({ next: failing(new TypeError("fetch failed")) }),
              }),
            })),
        },
      },
    ],
  ])("%s", async (_, name, advice, quirks, options) => {
    const error = await check(withQuirks(...quirks), options).catch((error) => error);
    expect(error).toBeInstanceOf(Error);
    expect(
      error.message.split("\n\n").find((part) => part.startsWith(`✗ ${name}\n`)) ?? error.message,
    ).toMatch(new RegExp(`^✗ ${name}\\n.*${advice.source}`, "s"));
  });
});

it("skips with a reason, and refuses an unknown name or something that is no board", async () => {
  const { skipped } = await check(memoryBoard(), { skip: { limits: "too slow here" } });
  expect(skipped).toContainEqual({ name: "limits", reason: "too slow here" });
  expect(skipped).toContainEqual({ name: "watching", reason: "the board has no watch" });
  await expect(check(memoryBoard(), { skip: { limit: "typo" } })).rejects.toThrow(/no check "limit".*limits/);
  await expect(check({ ...memoryBoard(), moveTask: undefined })).rejects.toThrow(/lacks moveTask/);
});

it("really waits between writes only when asked", async () => {
  const sleep = vi.spyOn(systemClock, "sleep").mockResolvedValue();
  onTestFinished(() => sleep.mockRestore());
  const slow = () => withQuirks(({ limits }) => ({ limits: { ...limits, writeIntervalMs: 3_600_000 } }));
  const longSleeps = () => sleep.mock.calls.filter(([ms]) => ms > 60_000).length;
  const skip = { "the workflow": "not needed here" };
  await check(slow(), { skip });
  expect(longSleeps()).toBe(0);
  await check(slow(), { skip, pace: true });
  expect(longSleeps()).toBeGreaterThan(50);
});
