import { createHmac } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { runAgents } from "@joan-agents/core";
import { all } from "@joan-agents/core/adapter";
import { checkBoard, withFaults } from "@joan-agents/core/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { giteaBoard } from "../src/index.js";
import { skipGitea, startGitea } from "./support/gitea.js";

describe.skipIf(skipGitea)("a real Gitea", () => {
  let gitea: Awaited<ReturnType<typeof startGitea>>;
  beforeAll(async () => {
    gitea = await startGitea();
  });
  afterAll(() => gitea?.stop());

  const open = (repo: string, options = {}) =>
    giteaBoard({ apiUrl: gitea.url, token: gitea.tokens.bot, repo, ...options });

  async function setUp(facts = {}) {
    const repository = await gitea.addRepository(facts);
    const board = open(repository.repo);
    await board.create({ columns: ["To Do"], tags: ["Ready"] });
    const { columns, tags } = await board.describe();
    const add = (title = "Export invoices") =>
      board.createTask({ title, description: "", column: columns[0] });
    return { ...repository, board, add, ready: tags[0] };
  }

  test("passes the conformance kit", async () => {
    const { repo, act, say } = await gitea.addRepository({ private: true });
    const report = await checkBoard(open(repo), {
      pageSize: 50,
      closeTask: (id) => act("owner", "DELETE", `/issues/${id}`),
      commentAsPerson: (id, body) => say("writer", id, body),
      async attach(id, { name, bytes }, place) {
        const path = place === "task" ? id : `comments/${(await say("writer", id, "See the file")).id}`;
        const form = new FormData();
        form.set("attachment", new Blob([bytes]), name);
        await act("writer", "POST", `/issues/${path}/assets`, form);
      },
      failures: {
        auth: () => open(repo, { token: "0".repeat(40) }),
        forbidden: async () => open(repo, { token: await gitea.newToken("bot", ["read:misc"]) }),
      },
    });
    expect(report.passed).toEqual(
      expect.arrayContaining([
        "attachments",
        "webhooks",
        "changes",
        "closing",
        "relations",
        "search",
        "search in comments",
        "mentions",
      ]),
    );
  });

  test("a file alone answers a question, on the issue or in a comment, and is judged once", async () => {
    const { board, add, act, say } = await setUp();
    const { id: taskId } = await add();
    await board.create({ columns: ["Analyse", "Development"], tags: [] });
    const seen: string[][] = [];
    async function analyse({ attachments = [] }) {
      seen.push(attachments.map(({ text }) => text));
      return { verdict: "unclear", score: 0.3, questions: [{ text: "What does the log say?" }] };
    }
    const pass = () => runAgents({ board, agents: [{ role: "ba", method: "model", analyse }], taskId });
    async function attach(path: string, text: string) {
      const form = new FormData();
      form.set("attachment", new Blob([text]), "crash.log");
      await act("writer", "POST", `/issues/${path}/assets`, form);
      await pass();
      await pass();
    }

    await pass();
    // Gitea's times are in whole seconds.
    await setTimeout(1100);
    await attach(taskId, "first");
    await attach(`comments/${(await say("writer", taskId, " ")).id}`, "second");
    expect(seen).toEqual([[], ["first"], ["first", "second"]]);
  });

  test("a writer's approval splits a task once, though the run stops after each issue that it creates", async () => {
    const { board, add, say } = await setUp();
    const { id: taskId } = await add();
    const parts = [
      { title: "Write the rows", description: "As CSV.", dependsOn: [] },
      { title: "Add the button", description: "In the list.", dependsOn: [1] },
    ];
    const recommendation = { kind: "split", reason: "It is two things.", tasks: [], parts };
    const analyse = async () => ({ verdict: "unclear", score: 0.3, questions: [], recommendation });
    async function pass() {
      const stop = new AbortController();
      const dying = withFaults(board, ({ method }) => {
        if (stop.signal.aborted) return "before";
        if (method !== "createTask") return undefined;
        stop.abort();
        return "after";
      });
      const agents = [{ role: "ba", method: "model", analyse }];
      await runAgents({ board: dying, agents, taskId, signal: stop.signal });
      return (await all(board.listTasks({}))).reverse().slice(1);
    }

    await board.create({ columns: ["Analyse", "Development"], tags: [] });
    await pass();
    await say("stranger", taskId, "@approve-split");
    expect(await pass()).toEqual([]);
    await say("writer", taskId, "@approve-split");
    expect([(await pass()).length, (await pass()).length]).toEqual([1, 2]);
    expect(await pass()).toMatchObject([
      { title: "Write the rows", column: "To Do", description: expect.stringMatching(/^Part of #1/) },
      { title: "Add the button", column: "To Do", description: expect.stringContaining("Blocked by #2") },
    ]);
    expect((await board.getRelations("3")).blockers).toEqual(["2"]);
    expect((await board.listComments(taskId)).at(-1).body).toMatch(/#2.*#3/s);
  });

  test("names a task's people, and a mention by login or address notifies that person", async () => {
    const { board, act, repo } = await setUp();
    await gitea.api("reader", "PATCH", "/user/settings", { full_name: "Rhea Der" });
    await act("reader", "POST", "/issues", { title: "Export invoices" });
    await act("owner", "PATCH", "/issues/1", { assignees: ["owner"] });
    const task = await board.getTask("1");
    expect(task).toMatchObject({
      reporter: { id: "reader", name: "Rhea Der" },
      assignees: [{ id: "owner" }],
    });
    expect(board.closingLine(task, { fromOtherRepository: true })).toBe(`Closes ${repo}#1`);

    const mention = await board.mention("Writer@example.test");
    expect([mention, await board.mention("reader")]).toEqual(["@writer", "@reader"]);
    await board.addComment("1", { body: `${mention}, please review.`, idempotencyKey: "1" });
    await expect
      .poll(() => act("writer", "GET", `/issues?mentioned_by=writer`), { timeout: 10_000 })
      .toMatchObject([{ number: 1 }]);
  });

  test("trusts the owner and writers, by login and address, and no reader or stranger", async () => {
    const { board, add, say } = await setUp();
    const { id } = await add();
    for (const login of ["owner", "writer", "reader", "stranger"]) await say(login, id, "@approve-plan");
    const authors = (await board.listComments(id)).map(({ author }) => [
      author.id,
      author.trusted,
      author.email,
    ]);
    expect(authors).toEqual([
      ["owner", true, "owner@example.test"],
      ["writer", true, "writer@example.test"],
      ["reader", false, undefined],
      ["stranger", false, undefined],
    ]);
  });

  test("in an organisation, a read-only team is unconfirmed, and writers are confirmed as far as the token can see", async () => {
    for (const login of ["colleague", "founder"]) await gitea.addUser(login);
    await gitea.api("founder", "POST", "/orgs", { username: "acme" });
    await gitea.api("founder", "POST", "/orgs/acme/repos", { name: "shop", private: true });
    await gitea.api("founder", "PUT", "/repos/acme/shop/collaborators/writer", { permission: "write" });
    async function addTeam(access: string, logins: string[]) {
      const units_map = { "repo.code": access, "repo.issues": access, "repo.pulls": access };
      const team = { name: `can-${access}`, permission: access, includes_all_repositories: true, units_map };
      const { id } = await gitea.api("founder", "POST", "/orgs/acme/teams", team);
      for (const login of logins) await gitea.api("founder", "PUT", `/teams/${id}/members/${login}`);
    }
    const say = (login: string) =>
      gitea.api(login, "POST", "/repos/acme/shop/issues/1/comments", { body: "Hi" });
    async function unconfirmed(token: string) {
      const authors = (await open("acme/shop", { token }).listComments("1")).map(({ author }) => author);
      expect(authors.every(({ trusted }) => trusted)).toBe(true);
      return authors.filter((author) => author.unconfirmed).map(({ id }) => id);
    }

    await addTeam("write", ["bot", "colleague"]);
    await gitea.api("founder", "POST", "/repos/acme/shop/issues", { title: "Export" });
    for (const login of ["founder", "colleague", "writer"]) await say(login);
    expect(await unconfirmed(gitea.tokens.bot)).toEqual([]);

    await addTeam("read", ["reader"]);
    await say("reader");
    const scopes = ["write:issue", "read:repository", "read:user", "read:organization"];
    expect(await unconfirmed(gitea.tokens.founder)).toEqual(["reader"]);
    expect(await unconfirmed(await gitea.newToken("bot", scopes))).toEqual(["reader"]);
    expect(await unconfirmed(gitea.tokens.bot)).toEqual(["founder", "colleague", "writer", "reader"]);
    expect(await open("acme/shop").diagnose()).toMatchObject([
      { level: "warning", message: expect.stringContaining("Members of can-read can only read") },
    ]);
  });

  test("names its own repository, and tells a second column label", async () => {
    const { board, add, act, repo } = await setUp();
    expect(await board.repositoryUrls()).toContain(`${gitea.url}/${repo}`);
    await board.create({ columns: ["Development"], tags: [] });
    const { id } = await add();
    await act("owner", "POST", `/issues/${id}/labels`, { labels: ["Development"] });
    expect(await board.getTask(id)).toMatchObject({ column: "To Do", otherColumns: ["Development"] });
  });

  test("labels that share a name are one tag", async () => {
    const { board, add, act, ready } = await setUp();
    const twin = await act("owner", "POST", "/labels", { name: "Ready", color: "#ffffff" });
    const { id } = await add();
    await act("owner", "POST", `/issues/${id}/labels`, { labels: [twin.id] });
    expect(await all(board.listTasks({ tag: ready }))).toMatchObject([{ id }]);
    await board.addTag(id, ready);
    expect((await board.getTask(id)).tags).toEqual(["Ready"]);
    await board.removeTag(id, ready);
    expect((await board.getTask(id)).tags).toEqual([]);
  });

  test("a write that Gitea would drop or cut fails", async () => {
    const { board, add, act, ready, repo } = await setUp();
    for (const [letter, most] of [
      ["a", 255],
      ["я", 127],
      ["導", 126],
    ]) {
      expect((await add(letter.repeat(most))).title).toBe(letter.repeat(most));
      await expect(add(letter.repeat(most + 1))).rejects.toThrow("would cut this title");
    }
    await expect(board.editTask("1", { title: " " })).rejects.toThrow("needs a title");
    const draft = { title: "Export", description: "", column: (await board.describe()).columns[0] };
    await expect(open(repo, { token: gitea.tokens.stranger }).createTask(draft)).rejects.toThrow(
      "write access",
    );
    await act("owner", "DELETE", `/labels/${ready.id}`);
    await expect(board.addTag("1", ready)).rejects.toThrow("did not put 'Ready' on issue 1");
  });

  test("the feed shows an edited comment, which does not stamp its issue", async () => {
    const { board, add, act, say } = await setUp();
    const { id } = await add();
    const comment = await say("writer", id, "CSV");
    await setTimeout(2100);
    const { asOf } = await board.listChanges(undefined);
    expect((await board.listChanges(asOf)).taskIds).toEqual([]);
    await act("writer", "PATCH", `/issues/comments/${comment.id}`, { body: "PDF" });
    expect((await board.listChanges(asOf)).taskIds).toEqual([id]);
    expect((await board.listComments(id))[0].editedAt).toBeDefined();
  });

  test("links no cycle, says why a blocked issue stays open, and does without dependencies", async () => {
    const { add, act, repo } = await setUp();
    const board = open(repo.toUpperCase());
    const [first, second] = [(await add()).id, (await add()).id];
    const link = (id: string, taskId: string) => board.linkTask(id, { kind: "blocker", taskId });
    expect([await link(second, first), await link(first, second), await link(first, first)]).toEqual([
      true,
      false,
      false,
    ]);
    await expect(board.closeTask(second)).rejects.toThrow("Close the issues that block it first");
    await act("owner", "PATCH", "", {
      has_issues: true,
      internal_tracker: { enable_issue_dependencies: false },
    });
    expect([await board.getRelations(second), await link(first, second)]).toEqual([
      { children: [], blockers: [] },
      false,
    ]);
  });

  test("a pull request is no task, and neither it nor its comments are in the feed", async () => {
    const { board, act, say } = await setUp({ auto_init: true, default_branch: "main" });
    await act("owner", "POST", "/contents/a.txt", { content: btoa("a"), new_branch: "work" });
    const { number } = await act("owner", "POST", "/pulls", { title: "Work", base: "main", head: "work" });
    await say("writer", number, "Fine");
    expect(await board.getTask(String(number))).toBeUndefined();
    expect(await all(board.listTasks({}))).toEqual([]);
    expect((await board.listChanges("2020-01-01T00:00:00Z")).taskIds).toEqual([]);
    await expect(board.closeTask(String(number))).rejects.toMatchObject({ kind: "not-found" });
  });

  test.each([
    ["private", { private: true }, "has access"],
    ["renamed", { name: "renamed" }, "update `apiUrl` or `repo`"],
    ["without issues", { has_issues: false }, /issues are turned o/i],
  ])("a repository that became %s is not an empty board", async (_, change, message) => {
    const { add, act, repo } = await setUp();
    const { id } = await add();
    await act("owner", "PATCH", "", change);
    const board = open(repo, { token: gitea.tokens.stranger });
    await expect(all(board.listTasks({}))).rejects.toThrow(message);
    await expect(board.getTask(id)).rejects.toThrow(message);
  });

  test("diagnoses an archived repository, and an account that cannot write", async () => {
    const { board, act, repo } = await setUp();
    expect(await board.diagnose()).toEqual([]);
    await act("owner", "PATCH", "", { archived: true });
    expect(await open(repo, { token: gitea.tokens.reader }).diagnose()).toMatchObject([
      { level: "error", message: expect.stringContaining("archived") },
      { level: "error", message: expect.stringContaining("no write access") },
    ]);
  });

  test("a delivery is signed and of this repository, and the agents' own edit is not typing", async () => {
    const board = open("owner/shop", { webhookSecret: "secret" });
    function deliver({ login = "writer", full_name = "Owner/Shop", secret = "secret" }) {
      const body = JSON.stringify({
        action: "edited",
        issue: { number: 7 },
        repository: { full_name },
        sender: { login },
      });
      const signature = createHmac("sha256", secret).update(body).digest("hex");
      const headers = { "x-gitea-event": "issues", "x-gitea-signature": signature };
      return board.parseWebhook(new Request(gitea.url, { method: "POST", headers, body }));
    }
    expect(await deliver({})).toEqual({ taskIds: ["7"], textEdited: true });
    expect(await deliver({ login: "bot" })).toEqual({ taskIds: ["7"], textEdited: false });
    expect(await deliver({ full_name: "owner/other" })).toEqual({ taskIds: [] });
    await expect(deliver({ secret: "other" })).rejects.toMatchObject({ kind: "auth" });
  });
});
