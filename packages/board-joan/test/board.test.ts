import { randomUUID } from "node:crypto";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { MCP_SERVER } from "./support/joan-server.js";
import { COLLEAGUE, OWNER } from "./support/joan-state.js";
import { boardOn, list, setUp, TRANSPORTS } from "./support/set-up.js";

describe.each(TRANSPORTS)("over %s", (transport) => {
  it("places a task by its column, whatever its status says", async () => {
    const { joan, board } = await setUp(transport);
    joan.addTask({ title: "drifted", column: "To Do", status: "in_progress" });
    joan.addTask({ title: "reopened", column: "Analyse", status: "completed" });
    joan.addTask({ title: "finished", column: "Done", status: "pending" });
    joan.addTask({ title: "cancelled", status: "cancelled" });
    joan.addTask({ title: "no column", column_id: null, status: "todo" });

    const columns = Object.fromEntries((await list(board)).map((task) => [task.title, task.column]));
    expect(columns).toEqual({ drifted: "To Do", reopened: "Analyse", "no column": "To Do" });
    expect(await list(board, { columns: [joan.column("Analyse")] })).toMatchObject([{ title: "reopened" }]);
    expect(await board.getTask("#3")).toMatchObject({ title: "finished", closed: true });
    expect(joan.requests.filter(({ line }) => /status=|limit=/.test(line))).toEqual([]);
  });

  it("reads tags as objects, as names, or from their own route", async () => {
    const { joan, board } = await setUp(transport);
    const { id } = joan.addTask({ tags: ["Ready", "urgent (ID: x) [y]"] });
    joan.addTask();
    for (const tags of ["objects", "names", "absent"]) {
      joan.quirks.tags = tags;
      expect(await list(board, { tag: joan.tags[0] })).toMatchObject([{ id, tags: joan.task(id).tags }]);
    }
    joan.quirks.tags = "legacy";
    expect((await board.getTask(id)).tags).toEqual(joan.task(id).tags);
  });

  it("reads priorities as numbers and as words", async () => {
    const { joan, board } = await setUp(transport, { frontendWords: true });
    const { id } = joan.addTask({ priority: 3 });
    expect(await list(board)).toMatchObject([{ priority: "high" }]);
    expect(await board.getTask(id)).toMatchObject({ priority: "high", key: "#1", description: "" });
  });

  it("reads SQLite's times as UTC, in any locale and zone", async () => {
    vi.stubEnv("TZ", "Asia/Bangkok");
    onTestFinished(() => vi.unstubAllEnvs());
    const { joan } = await setUp(transport, { sqliteTimes: true });
    const server = { ...MCP_SERVER, env: { LC_ALL: "th_TH.UTF-8", TZ: "Asia/Bangkok" } };
    const board = boardOn(joan, transport, { server });
    joan.now = () => Date.parse("2026-01-07T00:45:00Z");
    const { id } = joan.addTask();
    joan.comment(id, "hello");

    expect((await board.getTask(id)).createdAt).toBe("2026-01-07T00:45:00.000Z");
    expect(await board.listComments(id)).toMatchObject([{ createdAt: "2026-01-07T00:45:00.000Z" }]);
  });

  it("keeps comments of one second in order, whichever end Joan lists first", async () => {
    const { joan, board } = await setUp(transport);
    const { id } = joan.addTask();
    for (const [index, second] of [0, 0, 1, 1, 1, 2].entries()) {
      joan.now = () => second * 1000;
      joan.comment(id, String(index));
    }
    for (const commentsNewestFirst of [false, true]) {
      joan.quirks.commentsNewestFirst = commentsNewestFirst;
      expect((await board.listComments(id)).map(({ body }) => body).join("")).toBe("012345");
    }
  });

  it("keeps its own comments in order when the whole thread falls in one second", async () => {
    const { joan, board } = await setUp(transport, { commentsNewestFirst: true });
    joan.now = () => 0;
    const { id } = joan.addTask();
    for (const body of ["verdict", "plan"]) await board.addComment(id, { body, idempotencyKey: body });
    expect(await board.listComments(id)).toMatchObject([{ body: "verdict" }, { body: "plan" }]);
  });

  it("tells Joan's other agents from a person who pressed a button in the inbox", async () => {
    const { joan, board } = await setUp(transport);
    const { id } = joan.addTask();
    joan.comment(id, "ALS/1\nactor: dev\nintent: status\nsummary: Claimed.");
    joan.comment(id, "ALS/1\nactor: human\nintent: response\nsummary: CSV only.");
    joan.comment(id, "actor: dev should do this");
    expect((await board.listComments(id)).map(({ author }) => author.bot)).toEqual([true, false, false]);
  });

  it("sends the column and its status in one write, and nothing else with an edit", async () => {
    const { joan, board } = await setUp(transport, {}, { columns: { analyse: "Refine" } });
    const { id } = joan.addTask();
    const [refine, next] = ["Refine", "Next"].map((name) => joan.addColumn({ name }));
    for (const column of [refine, joan.column("Development"), joan.column("To Do"), next]) {
      await board.moveTask(id, column);
    }
    await board.editTask(id, { description: "" });

    expect(joan.writes.map(({ body }) => body)).toEqual([
      { column_id: refine.id, status: "analyse" },
      { column_id: joan.column("Development").id, status: "in_progress" },
      { column_id: joan.column("To Do").id, status: "pending" },
      { column_id: next.id },
      { description: "" },
    ]);
  });

  it("creates workflow columns in workflow order, and nothing twice", async () => {
    const { joan, board } = await setUp(transport, { columns: ["To Do", "In Progress", "Done"] });
    joan.createTag("ready");
    const missing = { columns: ["Analyse", "Development"], tags: ["Ready", "Invalid"] };
    await board.create(missing);
    await board.create(missing);

    const { columns, tags } = await board.describe();
    expect(columns.map(({ name }) => name)).toEqual([
      "To Do",
      "Analyse",
      "Development",
      "In Progress",
      "Done",
    ]);
    expect(tags.map(({ name }) => name)).toEqual(["ready", "Invalid"]);
    expect(joan.column("Development").default_status).toBe("in_progress");
    expect(joan.writes).toHaveLength(3);
  });

  it("changes one tag at a time, forgives a race, and reports a conflict", async () => {
    const { joan, board } = await setUp(transport);
    const [ready, planned] = ["Ready", "Planned"].map((name) => joan.createTag(name));
    const { id } = joan.addTask({ tags: ["Claimed-Dev-1"] });
    await board.removeTag(id, ready);
    expect(joan.writes).toEqual([]);

    joan.intercept = (line) => void (line.startsWith("POST") && joan.tag(id, "Ready"));
    await board.addTag(id, ready);
    joan.intercept = () => undefined;
    await board.addTag(id, ready);
    await expect(board.addTag(id, planned)).rejects.toMatchObject({
      kind: "invalid",
      message: expect.stringContaining("Tag conflict"),
    });
    expect(joan.view(id).tags).toEqual(["Claimed-Dev-1", "Ready"]);
    expect(joan.writes.map(({ line }) => line.split(" ")[0])).toEqual(["POST", "POST"]);
  });

  it("does not call a task's creation rate-limited once the task exists", async () => {
    const { joan, board } = await setUp(transport);
    joan.failOnce(/^POST .*\/tags\//, { status: 429 });
    const draft = {
      title: "T",
      description: "",
      column: joan.column("To Do"),
      tags: [joan.createTag("mine")],
    };
    await expect(board.createTask(draft)).rejects.toMatchObject({ kind: "unavailable" });
    expect(joan.tasks).toHaveLength(1);
  });

  it("finds a task by its number, and none of another project", async () => {
    const { joan, board } = await setUp(transport);
    const [, second] = [joan.addTask(), joan.addTask(), joan.addTask()];
    const foreign = joan.addTask({ project_id: randomUUID() });
    const personal = joan.addTask({ project_id: null, column_id: null });

    expect(await board.getTask("2")).toMatchObject({ id: second.id });
    expect(joan.requests.filter(({ line }) => line.endsWith("with-subtasks")).length).toBeLessThan(2);
    for (const id of [foreign.id, personal.id, randomUUID(), "#4", "../projects", "..", ""]) {
      expect(await board.getTask(id)).toBeUndefined();
    }
  });

  it("leaves out a task that is deleted while it is listed, but none whose tags are unreadable", async () => {
    const { joan, board } = await setUp(transport, { tags: "absent" });
    const [doomed, kept] = [joan.addTask(), joan.addTask()];
    joan.failOnce(new RegExp(`${kept.id}/tags`), { status: 404 });
    await expect(list(board)).rejects.toMatchObject({ kind: "not-found" });

    joan.intercept = (line) => void (line.endsWith(`${doomed.id}/tags`) && joan.deleteTask(doomed.id));
    expect(await list(board)).toMatchObject([{ id: kept.id }]);
  });

  it("counts a comment's length in UTF-16 units", async () => {
    const { joan, board } = await setUp(transport);
    const { id } = joan.addTask();
    const post = (body) => board.addComment(id, { body, idempotencyKey: body });
    await post("x".repeat(board.limits.commentLength));
    await expect(post("🎉".repeat(5001))).rejects.toMatchObject({ kind: "invalid" });
    expect(joan.view(id).comments).toHaveLength(1);
  });
});

it("names the assignee, and does not list the agents' plan as an attachment", async () => {
  const { joan, board } = await setUp("rest");
  const { id } = joan.addTask({ assignee_id: COLLEAGUE.id });
  const [task] = await list(board);
  expect(task.assignees).toEqual([{ id: COLLEAGUE.id, name: "Bo" }]);
  for (const name of [`plan-${id}.md`, "notes.md"]) await board.documents.put(id, { name, content: "Text" });
  expect(await board.listAttachments(task, [])).toMatchObject([{ name: "notes.md" }]);
});

describe("authors", () => {
  it("have ids, addresses and edit times over REST, for two requests in all", async () => {
    const { joan, board } = await setUp("rest");
    const { id } = joan.addTask();
    joan.comment(id, "one");
    joan.comment(id, "two", COLLEAGUE).updated_at = "2099-01-01T00:00:00Z";
    joan.comment(id, "three", { id: "left-the-project" });

    const comments = await board.listComments(id);
    expect(comments.map(({ author }) => author)).toEqual(
      [OWNER, COLLEAGUE, { id: "left-the-project", name: "Unknown" }].map((user) => ({
        ...user,
        bot: false,
        trusted: true,
        self: user === OWNER,
      })),
    );
    expect(comments.map(({ editedAt }) => editedAt)).toEqual([
      undefined,
      "2099-01-01T00:00:00.000Z",
      undefined,
    ]);
    await board.listComments(id);
    expect(joan.requests).toHaveLength(4);
  });

  it("have only a name over MCP", async () => {
    const { joan, board } = await setUp("mcp");
    const { id } = joan.addTask();
    joan.comment(id, "hello", COLLEAGUE);
    const [{ author }] = await board.listComments(id);
    expect(author).toEqual({ id: "", name: "Bo", bot: false, trusted: true });
  });
});
