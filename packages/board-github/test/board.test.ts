import { systemClock } from "@joan-agents/core/internal";
import { afterEach, describe, expect, test, vi } from "vitest";
import definition, { githubBoard } from "../src/index.js";
import { setUp } from "./support/board.js";
import { ACTIONS_BOT, REPO, refusal, tokenOf } from "./support/server.js";

const named = (name) => ({ id: name, name });
const ids = (items) => items.map(({ id }) => id);
const COLUMNS = ["To Do", "Analyse", "Development"];

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe("labels as columns", () => {
  test("column labels are not tags, and a label in another spelling is reused", async () => {
    const { github, board } = await setUp();
    await github.act("acme", "POST", "/labels", { name: "todo" });
    await board.create({ columns: COLUMNS, tags: ["Invalid", "Ready"] });

    const { columns, tags } = await board.describe();
    expect(columns).toEqual([{ id: "todo", name: "To Do" }, named("Analyse"), named("Development")]);
    expect(ids(tags).sort()).toEqual(["Ready", "invalid"]);
  });

  test("a label that someone creates at the same moment is no failure", async () => {
    const { github, board } = await setUp();
    github.failNext({ status: 200, body: [] });
    await board.create({ columns: [], tags: ["Invalid"] });
    expect(github.requests.at(-1).status).toBe(422);
  });

  test("a column that the board was not told of is refused, since it would turn into a tag", async () => {
    const { board } = await setUp();
    await expect(board.create({ columns: ["Review"], tags: [] })).rejects.toThrow(/workflow\.columns/);
  });

  test("a plain issue is in To Do", async () => {
    const { github, list } = await setUp();
    await github.addIssue({ labels: ["bug", "priority: high"] }, "passer-by");
    await github.addIssue({ labels: ["analyse"] });
    expect(await list({ columns: [named("To Do")] })).toMatchObject([
      {
        id: "1",
        key: "#1",
        column: "To Do",
        tags: ["bug", "priority: high"],
        priority: "high",
        description: "",
      },
    ]);
    expect(await list({ columns: [named("Analyse")] })).toMatchObject([
      { id: "2", column: "Analyse", tags: [] },
    ]);
  });

  test("an interrupted move reads as not made, and making it again leaves one column label", async () => {
    const { github, board } = await setUp();
    const id = await github.addIssue({ labels: ["Analyse", "bug"] });
    github.failNext("drop", { on: /^DELETE/ });
    await expect(board.moveTask(id, named("Development"))).rejects.toMatchObject({ kind: "unavailable" });
    expect((await board.getTask(id)).column).toBe("Analyse");

    await board.moveTask(id, named("Development"));
    expect(await github.labelsOf(id)).toEqual(["Development", "bug"]);
  });

  test("writes are a second apart by default, within a call too", async () => {
    const { github, board } = await setUp({ writeIntervalMs: undefined });
    const sleep = vi.spyOn(systemClock, "sleep").mockResolvedValue();
    await board.create({ columns: COLUMNS, tags: [] });
    await board.moveTask(await github.addIssue({ labels: ["To Do"] }), named("Analyse"));
    expect(board.limits.writeIntervalMs).toBe(1000);
    expect(sleep.mock.calls.map(([ms]) => ms)).toEqual([1000, 1000, 1000]);
  });
});

describe("labels as tags", () => {
  test.each(["area: a/b", "a,b", "{x} & 100%?", "要检查"])(
    "%s can be added, listed by and removed",
    async (name) => {
      const { github, board, list } = await setUp();
      const [id] = [await github.addIssue({ labels: ["bug"] }), await github.addIssue()];
      await board.addTag(id, named(name));
      expect(ids(await list({ tag: named(name) }))).toEqual([id]);
      await board.removeTag(id, named(name));
      expect(await github.labelsOf(id)).toEqual(["bug"]);
    },
  );

  test("a 404 on removal is success only if the issue is there without the label", async () => {
    const { github, board } = await setUp();
    const id = await github.addIssue({ labels: ["bug"] });
    await board.removeTag(id, named("Ready"));
    await expect(board.removeTag("99", named("Ready"))).rejects.toMatchObject({ kind: "not-found" });
    github.failNext(refusal(404, "Not Found"));
    await expect(board.removeTag(id, named("bug"))).rejects.toMatchObject({ kind: "forbidden" });
    await expect(board.removeTag(id, named("."))).rejects.toMatchObject({ kind: "invalid" });
  });

  test("labels that GitHub drops without a word are noticed", async () => {
    const { github, board } = await setUp({ token: tokenOf("reader") });
    await expect(
      board.createTask({ title: "New", description: "", column: named("To Do") }),
    ).rejects.toMatchObject({
      kind: "forbidden",
      message: expect.stringContaining("created issue 1, but dropped its labels"),
    });
    github.failNext({ status: 200, body: [] });
    await expect(board.addTag("1", named("Ready"))).rejects.toMatchObject({ kind: "forbidden" });
  });

  test("a new issue gets the repository's own label for its priority", async () => {
    const { github, board } = await setUp();
    await github.act("acme", "POST", "/labels", { name: "P0" });
    const create = (priority) =>
      board.createTask({ title: "New", description: "", column: named("To Do"), priority });
    expect(await create("urgent")).toMatchObject({ priority: "urgent", tags: ["P0"] });
    expect(await create("low")).toMatchObject({ priority: "none", tags: [] });
  });
});

describe("issues", () => {
  test("pull requests are not tasks, and closed issues are not listed", async () => {
    const { github, board, list } = await setUp();
    for (const _ of [1, 2, 3]) await github.addIssue();
    github.pullRequests.add(2);
    await github.act("acme", "PATCH", "/issues/3", { state: "closed" });

    expect(ids(await list())).toEqual(["1"]);
    expect(await board.getTask("2")).toBeUndefined();
    expect((await board.getTask("#3")).closed).toBe(true);
  });

  test.each([301, 404, 410])("%i is a missing issue only while the repository answers", async (status) => {
    const { github, board } = await setUp();
    const id = await github.addIssue();
    const reply = refusal(status, "Elsewhere", { location: `${github.apiUrl}/repos/acme/site/issues/1` });
    github.failNext(reply);
    expect(await board.getTask(id)).toBeUndefined();

    github.failNext(reply, { times: 3 });
    await expect(board.getTask(id)).rejects.toMatchObject({ kind: "not-found" });
    await expect(board.addTag(id, named("Ready"))).rejects.toMatchObject({ kind: "not-found" });
    expect(github.requests.filter(({ route }) => route.includes("site"))).toEqual([]);
  });

  test("an id that is no number reaches no route", async () => {
    const { github, board } = await setUp();
    expect(await board.getTask("../labels")).toBeUndefined();
    await expect(board.editTask("comments/1", { description: "" })).rejects.toMatchObject({
      kind: "not-found",
    });
    expect(github.requests).toEqual([]);
  });

  test("text over the limit is refused in GitHub's words", async () => {
    const { github, board } = await setUp();
    const draft = { body: "x".repeat(board.limits.commentLength + 1), idempotencyKey: "key" };
    await expect(board.addComment(await github.addIssue(), draft)).rejects.toMatchObject({
      kind: "invalid",
      message: expect.stringContaining("65536"),
    });
  });
});

describe("comments", () => {
  async function thread(options) {
    const all = await setUp(options);
    const id = await all.github.addIssue();
    for (const login of [
      "acme",
      "writer",
      "triager",
      "reader",
      "passer-by",
      ACTIONS_BOT,
      "dependabot[bot]",
    ]) {
      await all.github.addComment(id, "Hello", login);
    }
    const those = async (flag) =>
      (await all.board.listComments(id)).filter(({ author }) => author[flag]).map(({ author }) => author.id);
    return { ...all, id, those };
  }

  test("write access is trusted; lesser roles, passers-by and bots are not", async () => {
    const { those } = await thread();
    expect(await those("trusted")).toEqual(["acme", "writer"]);
    expect(await those("bot")).toEqual([ACTIONS_BOT, "dependabot[bot]"]);
  });

  test.each([{ token: tokenOf(ACTIONS_BOT) }, { trustedBots: [ACTIONS_BOT] }])(
    "with %o the agents' bot is trusted, and no other",
    async (options) => {
      const { those } = await thread(options);
      expect(await those("trusted")).toEqual(["acme", "writer", ACTIONS_BOT]);
    },
  );

  test("a bot that cannot learn its own name posts nothing", async () => {
    const { github, board } = await setUp({ token: tokenOf(ACTIONS_BOT) });
    const id = await github.addIssue();
    github.failNext({ status: 200, body: { errors: [{ message: "Try later" }] } }, { on: /graphql/ });
    await expect(board.addComment(id, { body: "Hello", idempotencyKey: "key" })).rejects.toMatchObject({
      kind: "unavailable",
    });
    expect(await board.listComments(id)).toEqual([]);
  });

  test.each([
    [refusal(403, "Must have push access"), /permission/, "forbidden"],
    [refusal(403, "You have exceeded a secondary rate limit"), /permission/, "rate-limited"],
    [refusal(500, "Oops"), /permission/, "unavailable"],
    [{ status: 200, body: { permission: "novel" } }, /permission/, "unavailable"],
    [refusal(404, "Not Found"), /permission|shop$/, "not-found"],
  ])(
    "a permission look-up that fails with %o gives no answer, and is not remembered",
    async (reply, on, kind) => {
      const { github, those } = await thread();
      github.failNext(reply, { on, times: kind === "not-found" ? 2 : 1 });
      await expect(those("trusted")).rejects.toMatchObject({ kind });
      expect(await those("trusted")).toEqual(["acme", "writer"]);
    },
  );

  test("a permission is remembered for a minute", async () => {
    const { github, those } = await thread();
    vi.setSystemTime(Date.now());
    await those("trusted");
    await github.act("acme", "DELETE", "/collaborators/writer");
    await github.act("acme", "PUT", "/collaborators/reader", { permission: "maintain" });
    expect(await those("trusted")).toEqual(["acme", "writer"]);
    vi.setSystemTime(Date.now() + 61_000);
    expect(await those("trusted")).toEqual(["acme", "reader"]);
  });

  test("an edit is dated", async () => {
    // The emulator reads the clock once for each of a new comment's two times, so it must stand still.
    vi.setSystemTime(Date.now());
    const { github, board, id } = await thread();
    const [first] = await board.listComments(id);
    vi.setSystemTime(Date.now() + 5000);
    const { updated_at } = await github.act("acme", "PATCH", `/issues/comments/${first.id}`, {
      body: "Edited",
    });
    expect(first.editedAt).toBeUndefined();
    expect((await board.listComments(id))[0]).toMatchObject({ body: "Edited", editedAt: updated_at });
  });
});

describe("conditional reads", () => {
  test("a repeated poll of a still board spends none of the rate limit", async () => {
    const { github, board, list } = await setUp();
    for (const _ of [1, 2, 3]) await github.addIssue();
    for (const id of ["1", "2"]) await github.addComment(id, "Hello");
    async function poll() {
      vi.setSystemTime(Date.now() + 600_000);
      github.requests.length = 0;
      await board.describe();
      const tasks = await list({ withComments: true });
      await Promise.all(tasks.map((task) => task.comments ?? board.listComments(task.id)));
      return github.requests.map(({ status }) => status);
    }
    // Labels, issues, two threads and their author's permission; and, once, who we are.
    expect(await poll()).toEqual(Array(6).fill(200));
    expect(await poll()).toEqual(Array(5).fill(304));
  });

  test("the comment after a full page is seen, though that page is unchanged", async () => {
    const { github, board } = await setUp();
    const id = await github.addIssue();
    for (let count = 0; count < 100; count++) await github.addComment(id, "Hello");
    expect(await board.listComments(id)).toHaveLength(100);
    for (const length of [101, 102]) {
      await github.addComment(id, "More");
      expect(await board.listComments(id)).toHaveLength(length);
    }
  });
});

describe("the definition", () => {
  const context = (login) => ({
    env: { GITHUB_TOKEN: login && `${tokenOf(login)}\n` },
    columns: { todo: "Inbox", analyse: "Refining", development: "Building" },
  });

  test("takes its columns from the workflow, and a repository by its URL", async () => {
    const { github } = await setUp();
    const options = { repo: `${github.apiUrl}/${REPO}.git`, apiUrl: `${github.apiUrl}/` };
    const board = await definition.create(options, context("acme"));
    expect(board.id).toBe("github:acme/shop");
    expect(await board.getTask(await github.addIssue({ labels: ["Refining", "To Do"] }))).toMatchObject({
      column: "Refining",
      tags: ["To Do"],
    });
  });

  test("offers the repositories that the token can write to", async () => {
    const { apiUrl } = (await setUp()).github;
    const offered = async (login, known = {}) =>
      (await definition.discover({ apiUrl, ...known }, context(login)))
        .map(({ options }) => options.repo)
        .sort();
    expect(await offered("acme")).toEqual([REPO, "acme/site"]);
    expect(await offered("acme", { repo: "acme/site" })).toEqual(["acme/site"]);
    await expect(offered("acme", { repo: "acme/nope" })).rejects.toMatchObject({ name: "InputError" });
    expect(await offered("reader")).toEqual([]);
    expect(await offered(ACTIONS_BOT)).toEqual([REPO]);
  });

  test("refuses a missing or mangled token, an unsafe URL and a bad name", async () => {
    const { github, open } = await setUp();
    expect(() => definition.create({ repo: REPO, apiUrl: github.apiUrl }, context())).toThrow(
      /Set GITHUB_TOKEN/,
    );
    expect(() => open({ token: "two\nlines" })).toThrow(/Copy it again/);
    expect(() => open({ apiUrl: github.apiUrl.replace("http", "ftp") })).toThrow(/https/);
    for (const repo of ["shop", "acme/..", "acme/shop/issues"])
      expect(() => open({ repo })).toThrow(/owner and name/);
  });

  test("diagnoses a token without write access, and a repository that cannot be worked on", async () => {
    const { github, board, open } = await setUp();
    expect(await board.diagnose()).toEqual([]);
    expect(await open({ token: tokenOf("reader") }).diagnose()).toMatchObject([
      { message: expect.stringContaining("no write access") },
    ]);
    await github.act("acme", "PATCH", "", { has_issues: false, archived: true });
    expect(await board.diagnose()).toHaveLength(2);
    await expect(board.getTask("1")).rejects.toThrow(/Issues are turned off/);
  });
});

describe("edits", () => {
  test("a person's edit that a write of the description replaced is restored", async () => {
    const { github, board } = await setUp();
    const id = await github.addIssue({ body: "First" });
    const addChecklist = () => board.setBlock(id, (text) => `${text} and a checklist`);
    github.editBeforeNextWrite("A person's edit");
    await expect(addChecklist()).rejects.toThrow("Someone edited the description");
    expect((await board.getTask(id)).description).toBe("A person's edit");
    await addChecklist();
    expect((await board.getTask(id)).description).toBe("A person's edit and a checklist");
  });

  test("the editor of a trusted comment is looked up once, and stays unknown on a server without GraphQL", async () => {
    const { github, board, open } = await setUp();
    const id = await github.addIssue();
    const thread = [await github.addComment(id, "Fine"), await github.addComment(id, "Hi", "passer-by")];
    const edited = thread.map((comment) => ({ ...comment, updated_at: "2099-01-01T00:00:00Z" }));
    github.failNext({ status: 200, body: edited }, { on: /comments$/, times: Infinity });
    await board.listComments(id);
    expect((await board.listComments(id)).map(({ editedBy }) => editedBy)).toEqual(["acme", undefined]);
    expect(github.requests.filter(({ route }) => route === "POST /graphql")).toHaveLength(1);

    github.failNext(refusal(404, "Not Found"), { on: /graphql/ });
    expect((await open().listComments(id))[0]).toMatchObject({
      editedAt: "2099-01-01T00:00:00Z",
      editedBy: undefined,
    });
  });
});

test("an image of a private repository is downloaded from its signed address, without the token", async () => {
  const image = "0a1b2c3d-0000-4000-8000-0123456789ab";
  const signed = `https://private-user-images.githubusercontent.com/1/2-${image}.png?jwt=a&b=c`;
  const sent = vi
    .spyOn(globalThis, "fetch")
    .mockImplementation(async (url) =>
      url.host === "api.github.com"
        ? Response.json({ body_html: `<img src="${signed.replace("&", "&amp;")}">` })
        : new Response("PNG"),
    );
  const description = `<img src="https://github.com/user-attachments/assets/${image}"> https://github.com.example/user-attachments/assets/1`;
  const files = await githubBoard({ token: "dummy", repo: REPO }).listAttachments(
    { id: "1", description },
    [],
  );
  expect(files).toHaveLength(1);
  expect(String(await files[0].read({ maxBytes: 10 }))).toBe("PNG");
  const [url, { headers }] = sent.mock.lastCall;
  expect([url.href, headers.authorization]).toEqual([signed, undefined]);
});

test("names a task's people, mentions only persons, and closes the task from any repository", async () => {
  const { github, board } = await setUp();
  const task = await board.getTask(await github.addIssue({ assignees: ["acme"] }));
  const acme = { id: "acme", name: "acme" };
  expect(task).toMatchObject({ reporter: acme, assignees: [acme] });
  const mentions = ["passer-by", "acme/team", "ghost", ACTIONS_BOT].map((login) => board.mention(login));
  expect(await Promise.all(mentions)).toEqual(["@passer-by", undefined, undefined, undefined]);
  expect(board.closingLine(task)).toBe("Closes #1");
  expect(board.closingLine(task, { fromOtherRepository: true })).toBe(`Closes ${REPO}#1`);
});
