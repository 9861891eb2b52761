import { describe, expect, test } from "vitest";
import definition from "../src/index.js";
import { setUp } from "./support/board.js";
import { API_KEY, APP_TOKEN, refusal } from "./support/server.js";

const names = (items) => items.map(({ name }) => name);
const bodies = (comments) => comments.map(({ body }) => body);
const numbered = (count) => Array.from({ length: count }, (_, index) => `comment ${index + 1}`);

describe("states and labels", () => {
  test("columns come in board order, and a new state takes its place by type", async () => {
    const { linear, board } = await setUp();
    await board.create({ columns: ["To Do", "Analyse", "Development"], tags: [] });

    expect(names((await board.describe()).columns)).toEqual([
      "Backlog",
      "Todo",
      "Analyse",
      "In Progress",
      "Development",
      "Done",
      "Canceled",
    ]);
    expect([linear.state("Analyse").type, linear.state("Development").type]).toEqual([
      "unstarted",
      "started",
    ]);
  });

  test("tags are the team's and the workspace's labels, from every page, less groups", async () => {
    const { linear, board } = await setUp();
    linear.addLabel("Shared", { team: null });
    linear.addLabel("Theirs", { team: linear.ops });
    linear.addLabel("Area", { isGroup: true });
    for (let index = 0; index < 260; index++) linear.addLabel(`own ${index}`);

    const tags = names((await board.describe()).tags);
    expect(tags).toHaveLength(261);
    expect(tags.filter((name) => !name.startsWith("own"))).toEqual(["Shared"]);
  });

  test("a workspace label in another case is not created again", async () => {
    const { linear, board } = await setUp();
    linear.addLabel("ready", { team: null });
    await board.create({ columns: [], tags: ["Ready", "Planned"] });
    expect(names(linear.labels)).toEqual(["ready", "Planned"]);
  });

  test("a clash with a label group says what to do", async () => {
    const { linear, board } = await setUp();
    const parent = linear.addLabel("Ready", { isGroup: true });
    await expect(board.create({ columns: [], tags: ["Ready"] })).rejects.toThrow(
      /label group.*workflow\.tags/,
    );

    const issue = linear.addIssue({ labels: [linear.addLabel("Planned", { parent })] });
    await expect(board.addTag(issue.id, linear.addLabel("Agents-Paused", { parent }))).rejects.toMatchObject({
      kind: "invalid",
      message: expect.stringContaining("out of it"),
    });
  });

  test("removing a label that is off succeeds, and a namesake's comes off", async () => {
    const { linear, board } = await setUp();
    const ready = linear.addLabel("Ready");
    const issue = linear.addIssue({ labels: [linear.addLabel("Bug")] });
    await board.removeTag(issue.id, ready);
    issue.labels.push(linear.addLabel("Ready", { team: linear.ops }));
    await board.removeTag(issue.id, ready);
    expect(names(issue.labels)).toEqual(["Bug"]);
  });
});

describe("issues", () => {
  test("an issue with more labels than one nested page has them all", async () => {
    const { linear, board, list } = await setUp();
    const issue = linear.addIssue({ labels: numbered(30).map((name) => linear.addLabel(name)), priority: 1 });
    expect((await list())[0].tags).toHaveLength(30);
    expect(await board.getTask("ENG-1")).toMatchObject({ id: issue.id, priority: "urgent", description: "" });
  });

  test("archived, trashed, done and cancelled issues are closed, and are not listed", async () => {
    const { linear, board, list } = await setUp();
    const closed = [
      linear.addIssue({ archivedAt: linear.now() }),
      linear.addIssue({ trashed: true }),
      linear.addIssue({ state: linear.state("Done") }),
      linear.addIssue({ state: linear.state("Canceled") }),
    ];
    for (const { id } of closed) expect((await board.getTask(id)).closed).toBe(true);
    expect(await list()).toEqual([]);
    expect(await list({ columns: (await board.describe()).columns })).toEqual([]);
  });

  test("an issue of another team or project is not on the board", async () => {
    const { linear, open, list } = await setUp();
    const project = linear.addProject("Billing");
    const ours = linear.addIssue({ project });
    const strangers = [linear.addIssue(), linear.addIssue({ team: linear.ops, project })];

    for (const scope of [
      { team: "eng", project: "billing" },
      { team: linear.eng.id, project: project.id },
    ]) {
      const board = open(scope);
      expect((await list({}, board)).map(({ id }) => id)).toEqual([ours.id]);
      expect(await board.getTask(ours.id)).toBeDefined();
      for (const { id } of strangers) expect(await board.getTask(id)).toBeUndefined();
    }
  });

  test("relations and search keep to the board, and the reporter can be an outsider", async () => {
    const { linear, board } = await setUp();
    const theirs = linear.addIssue({ team: linear.ops, title: "Export" });
    const related = linear.addIssue({ title: "Export", trashed: true });
    const inverseRelations = [
      { type: "blocks", issue: theirs },
      { type: "related", issue: linear.addIssue() },
    ];
    const { id } = linear.addIssue({
      parent: theirs,
      inverseRelations,
      externalUserCreator: { id: "guest", name: "Guest" },
    });
    related.parent = linear.issues.at(-1);
    expect(await board.getRelations(id)).toEqual({ children: [], blockers: [] });
    expect(await board.searchTasks({ words: ["Export"], limit: 5 })).toEqual([]);
    expect((await board.getTask(id)).reporterId).toBe("guest");
  });

  test("a new issue lands in its column and project, not in Backlog", async () => {
    const { linear, board } = await setUp({ project: "Billing" });
    const project = linear.addProject("Billing");
    await board.createTask({
      title: "Export",
      description: "",
      column: linear.state("Todo"),
      priority: "low",
    });
    expect(linear.issues[0]).toMatchObject({ state: { name: "Todo" }, project, priority: 4 });
  });

  test.each([
    [{ team: "NOPE" }, "not-found", /no Linear team 'NOPE'/],
    [{ project: "Nope" }, "not-found", /no project 'Nope'/],
    [{ project: "Twin" }, "invalid", /several projects/],
  ])("%o is an error, not an empty board", async (scope, kind, message) => {
    const { linear, board, list } = await setUp(scope);
    linear.addProject("Twin");
    linear.addProject("Twin");
    for (const read of [board.describe, list]) {
      await expect(read()).rejects.toMatchObject({ kind, message: expect.stringMatching(message) });
    }
  });
});

describe("comments", () => {
  test("a long thread is read whole and oldest first, or not at all", async () => {
    const { linear, board } = await setUp();
    const issue = linear.addIssue();
    for (const body of numbered(260)) linear.addComment(issue, body);

    expect((await board.getTask(issue.id)).comments).toBeUndefined();
    expect(bodies(await board.listComments(issue.id))).toEqual(numbered(260));
    linear.failNext({ status: 503, body: "" }, { skip: 1 });
    await expect(board.listComments(issue.id)).rejects.toMatchObject({ kind: "unavailable" });
  });

  test("an edit keeps a comment in its place, and is dated", async () => {
    const { linear, board } = await setUp();
    const issue = linear.addIssue();
    const [first] = ["a", "b"].map((body) => linear.addComment(issue, body));
    linear.editComment(first, "A");
    const { comments } = await board.getTask(issue.id);
    expect(comments.map(({ body, editedAt }) => [body, editedAt])).toEqual([
      ["A", first.editedAt],
      ["b", undefined],
    ]);
  });

  test("members and our own app are trusted; other apps, integrations and outsiders are not", async () => {
    const { linear, open } = await setUp();
    const issue = linear.addIssue();
    linear.addComment(issue, "member");
    linear.addComment(issue, "app", { user: linear.users.app });
    linear.addComment(issue, "integration", { botActor: { name: "GitHub" } });
    linear.addComment(issue, "outsider", {
      externalUser: { id: "x", name: "guest" },
      botActor: { name: "Slack" },
    });
    linear.addComment(issue, "deleted", {});
    const those = async (flag, options) =>
      bodies((await open(options).listComments(issue.id)).filter(({ author }) => author[flag]));

    expect(await those("bot")).toEqual(["app", "integration"]);
    expect(await those("trusted")).toEqual(["member"]);
    expect(await those("trusted", { apiKey: undefined, accessToken: APP_TOKEN })).toEqual(["member", "app"]);
    expect(await those("trusted", { trustedBots: [linear.users.app.id] })).toEqual(["member", "app"]);
  });

  test("a guest's right to write is unconfirmed, our account is marked, and an edit is the author's", async () => {
    const { linear, board } = await setUp();
    const issue = linear.addIssue();
    const guest = { ...linear.users.reviewer, id: "guest", guest: true };
    linear.addComment(issue, "ours", { user: linear.users.owner });
    linear.editComment(linear.addComment(issue, "first", { user: guest }), "second");
    const [ours, theirs] = await board.listComments(issue.id);
    expect([ours.author.self, ours.author.unconfirmed, ours.editedBy]).toEqual([true, undefined, undefined]);
    expect(theirs).toMatchObject({
      editedBy: "guest",
      author: { trusted: true, unconfirmed: true, self: false },
    });
  });

  test("a comment whose reply was lost is not posted twice", async () => {
    const { linear, board } = await setUp();
    const issue = linear.addIssue();
    const draft = { body: "Once", idempotencyKey: "key" };
    linear.failNext("drop", { applied: true });
    await expect(board.addComment(issue.id, draft)).rejects.toMatchObject({ kind: "unavailable" });

    const again = await board.addComment(issue.id, draft);
    linear.failNext(refusal(400, "conflict on insert of Comment", { code: "INPUT_ERROR" }));
    expect(await board.addComment(issue.id, draft)).toEqual(again);
    expect(issue.comments.map(({ id }) => id)).toEqual([again.id]);
  });

  test("a comment that a person deleted is posted again, once, however often that happens", async () => {
    const { linear, board } = await setUp();
    const issue = linear.addIssue();
    const post = () => board.addComment(issue.id, { body: "Again", idempotencyKey: "key" });
    for (let round = 0; round < 12; round++) {
      issue.comments.length = 0;
      await post();
      if (round < 3) await post();
      expect(bodies(issue.comments)).toEqual(["Again"]);
    }
  });
});

describe("a poll", () => {
  test("takes one request, and one more for each 40 tasks with their threads", async () => {
    const { linear, board, list } = await setUp({ project: "Billing" });
    const project = linear.addProject("Billing");
    for (let index = 0; index < 110; index++) {
      const issue = linear.addIssue({ project });
      for (const body of numbered(index === 0 ? 25 : 2)) linear.addComment(issue, body);
    }
    const tasks = await list({ columns: (await board.describe()).columns, withComments: true });
    expect(tasks.filter((task) => task.comments)).toHaveLength(110);
    expect(linear.requests).toHaveLength(1 + 3);
  });

  test("the feed has edits to comments and plans, and nothing of other teams", async () => {
    const { linear, board } = await setUp();
    const [commented, planned] = [linear.addIssue(), linear.addIssue(), linear.addIssue()];
    const comment = linear.addComment(commented, "first");
    const since = linear.now();
    linear.editComment(comment, "second");
    await board.documents.put(planned.id, { name: "plan.md", content: "Plan" });
    linear.addComment(linear.addIssue({ team: linear.ops }), "theirs");
    expect(await board.listChanges(since)).toEqual({
      taskIds: [planned.id, commented.id],
      asOf: planned.documents[0].updatedAt,
    });

    for (let index = 0; index < 101; index++) linear.addIssue();
    expect(await board.listChanges(since)).toBeUndefined();
  });
});

describe("documents", () => {
  test("one that a person trashed or renamed is made anew", async () => {
    const { linear, board } = await setUp();
    const issue = linear.addIssue();
    const put = (content) => board.documents.put(issue.id, { name: "plan.md", content });
    await put("first");
    issue.documents[0].trashed = true;
    expect(await board.documents.get(issue.id, "plan.md")).toBeUndefined();
    await put("second");
    issue.documents[1].title = "Kept for later";
    await put("third");
    const { url } = await put("- [x] _fourth_");

    expect(issue.documents.map(({ content }) => content)).toEqual(["first", "second", "* [X] *fourth*"]);
    expect(await board.documents.get(issue.id, "plan.md")).toMatchObject({ url, content: "* [X] *fourth*" });
    await expect(put("")).rejects.toMatchObject({ kind: "invalid" });
  });
});

describe("the definition", () => {
  const columns = { todo: "Todo", analyse: "Refine", development: "Build" };

  test("offers the teams that the key can see", async () => {
    const { apiUrl } = (await setUp()).linear;
    const context = { env: { LINEAR_API_KEY: API_KEY }, columns };
    expect(await definition.discover({ apiUrl }, context)).toHaveLength(2);
    for (const team of ["ops", "Operations"]) {
      expect(await definition.discover({ apiUrl, team }, context)).toEqual([
        { label: "Operations (OPS)", options: { team: "OPS" } },
      ]);
    }
    await expect(definition.discover({ apiUrl, team: "Sales" }, context)).rejects.toThrow(
      "It sees OPS, ENG.",
    );
  });

  test.each([
    { LINEAR_API_KEY: `${API_KEY}\n` },
    { LINEAR_API_KEY: `Bearer ${API_KEY}` },
    { LINEAR_API_KEY: APP_TOKEN },
    { LINEAR_API_KEY: "", LINEAR_ACCESS_TOKEN: APP_TOKEN },
    { LINEAR_ACCESS_TOKEN: API_KEY },
  ])("signs in with %o", async (env) => {
    const { linear } = await setUp();
    const board = await definition.create({ team: "ENG", apiUrl: linear.apiUrl }, { env, columns });
    await board.create({ columns: ["Build"], tags: [] });
    expect(linear.state("Build").type).toBe("started");
  });

  test("refuses a missing or mangled key, an unsafe URL and a misspelt option", async () => {
    const { linear, open } = await setUp();
    expect(() => open({ apiKey: undefined })).toThrow(/Set LINEAR_API_KEY/);
    expect(() => open({ apiKey: "two\nlines" })).toThrow(/Copy it again/);
    expect(() => open({ apiUrl: linear.apiUrl.replace("http", "ftp") })).toThrow(/https/);
    const { issues } = await definition.options["~standard"].validate({ team: "ENG", projet: "Billing" });
    expect(issues[0].message).toContain("projet");
  });
});

test("a link to another workspace's file is refused without blaming the key, and other links are not listed", async () => {
  const { linear, board } = await setUp();
  const description = `${linear.uploadsUrl}/theirs/file and ${linear.apiUrl}/file and ${linear.uploadsUrl}-old/file`;
  const files = await board.listAttachments(await board.getTask(linear.addIssue({ description }).id), []);
  expect(files).toHaveLength(1);
  await expect(files[0].read({ maxBytes: 10 })).rejects.toMatchObject({ kind: "forbidden" });
});

describe.each([false, true])("setBlock, when Linear merges history entries: %s", (mergesHistory) => {
  test.each([
    ["before the read is kept", "before", []],
    ["between the read and the write is reported", "between", ["reviewer"]],
  ])("a person's edit %s", async (_, when, reported) => {
    const { linear, board } = await setUp();
    const issue = linear.addIssue({ description: "Old", mergesHistory });
    const edit = () => linear.editDescription(issue, "New", linear.users.reviewer);
    const editors = [];
    if (when === "before") edit();
    function rewrite(text) {
      if (when === "between") edit();
      return `${text} and the plan`;
    }
    await board.setBlock(issue.id, rewrite, { onOverwrite: (name) => editors.push(name) });
    expect(issue.description).toBe(`${when === "before" ? "New" : "Old"} and the plan`);
    expect(editors).toEqual(reported);
  });
});

test("names an issue's people, and mentions a person by the address of their profile", async () => {
  const { linear, board } = await setUp();
  const { owner, reviewer, app } = linear.users;
  const task = await board.getTask(linear.addIssue({ creator: owner, assignee: reviewer }).id);
  expect(task).toMatchObject({
    reporter: { name: "owner" },
    assignees: [{ id: reviewer.id, name: "reviewer" }],
  });
  const mentions = [reviewer.id, "Reviewer@example.com", owner.id, app.id].map((each) => board.mention(each));
  expect(await Promise.all(mentions)).toEqual([reviewer.url, reviewer.url, undefined, undefined]);
  expect(board.closingLine(task)).toBe(`Closes ${task.key}`);
});
