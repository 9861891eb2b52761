import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runAgents } from "@joan-agents/core";
import { all } from "@joan-agents/core/adapter";
import { manualClock } from "@joan-agents/core/testing";
import { expect, onTestFinished, test } from "vitest";
import { fixedAgents } from "../../core/src/testing/agents.js";
import definition, { gitlabBoard } from "../src/index.js";
import { REPO } from "./support/gitlab.js";
import { setUp } from "./support/server.js";

const label = (name: string) => ({ id: name, name });
const draft = { title: "Part", description: "", column: label("To Do") };
const COLUMNS = { columns: ["To Do", "Analyse", "Development"], tags: [] };

test("incidents and Service Desk issues stay off the board, and child tasks join with a column's label", async () => {
  const { gitlab, board } = await setUp();
  const labels = ["To Do"];
  const on = [
    gitlab.addIssue(),
    gitlab.addIssue({ labels }),
    gitlab.addIssue({ issue_type: "task", labels }),
  ];
  const off = [
    gitlab.addIssue(),
    gitlab.addIssue({ labels }),
    gitlab.addIssue({ issue_type: "task" }),
    gitlab.addIssue({ issue_type: "incident", labels }),
  ];
  for (const id of off.slice(0, 2)) gitlab.issue(id).service_desk_reply_to = "customer@example.com";
  expect((await all(board.listTasks({}))).map(({ id }) => id)).toEqual(on);

  await board.create(COLUMNS);
  for (const taskId of off) await runAgents({ board, agents: fixedAgents, taskId });
  expect(gitlab.state.events).toEqual([]);
});

test("system and internal notes reach no agent, and a confidential issue is not shown beside another", async () => {
  const { gitlab, board } = await setUp();
  const secret = gitlab.addIssue({ title: "Export SECRET", description: "SECRET", confidential: true });
  const open = gitlab.addIssue({ title: "Export files" });
  const id = gitlab.addIssue({ description: `Part of #${secret}\n\nSee #${open}` }, "guest");
  gitlab.comment(id, "SECRET price", "dev", { internal: true });
  gitlab.comment(id, "mentioned in SECRET", "dev", { system: true });
  gitlab.comment(id, "As CSV", "guest");
  await board.create(COLUMNS);
  const briefs = [];
  const [analyst] = fixedAgents;
  const spy = {
    ...analyst,
    method: "model",
    analyse: (brief) => briefs.push(brief) && analyst.analyse(brief),
  };
  await runAgents({ board, agents: [spy], taskId: id });

  expect(JSON.stringify(briefs)).toMatch(/(?=.*As CSV)(?=.*Export files)/);
  expect(await board.getTask(secret)).toMatchObject({ restricted: true });
  expect(JSON.stringify(briefs)).not.toContain("SECRET");
  expect(await board.getTask(id)).toMatchObject({ reporterId: "guest", column: "Analyse" });
});

test("a part is a child task, confidential if its parent is, and a part of a part is an issue", async () => {
  const { gitlab, board } = await setUp();
  const parentId = gitlab.addIssue({ confidential: true });
  const part = await board.createTask({ ...draft, parentId });
  const subPart = await board.createTask({ ...draft, parentId: part.id });
  expect([part.restricted, subPart.restricted]).toEqual([true, true]);

  const link = (id: string, taskId: string) => board.linkTask(id, { kind: "parent", taskId });
  expect(await link(part.id, parentId)).toBe(true);
  expect(await link(subPart.id, part.id)).toBe(false);
  expect(await link(part.id, gitlab.addIssue())).toBe(false);
  expect(await board.getRelations(parentId)).toEqual({ children: [part.id], blockers: [] });
});

test("a blocker is refused on the free tier and held on a paid one", async () => {
  const { gitlab, board } = await setUp();
  const [id, taskId] = [gitlab.addIssue(), gitlab.addIssue()];
  const link = () => board.linkTask(id, { kind: "blocker", taskId });
  expect(await link()).toBe(false);
  gitlab.state.paid = true;
  expect([await link(), await link()]).toEqual([true, true]);
  expect((await board.getRelations(id)).blockers).toEqual([taskId]);
  expect((await board.getRelations(taskId)).blockers).toEqual([]);
});

test("Developers are trusted, and other bots only by name", async () => {
  const { gitlab, board, open } = await setUp();
  const id = gitlab.addIssue();
  const people = ["agent", "dev", "reporter", "guest", "stranger", "project_77_bot_1a2b", "ci-account"];
  for (const name of [...people, ...people]) gitlab.comment(id, "@approve-plan", name);
  const who = async (from, key) => [
    ...new Set((await from.listComments(id)).flatMap(({ author }) => (author[key] ? author.id : []))),
  ];
  expect(await who(board, "trusted")).toEqual(["agent", "dev"]);
  expect(await who(board, "bot")).toEqual(["project_77_bot_1a2b", "ci-account"]);
  expect(gitlab.requests.filter(({ url }) => url.pathname.includes("/users/"))).toHaveLength(4);
  expect(await who(open({ trustedBots: ["CI-account"] }), "trusted")).toContain("ci-account");

  gitlab.intercept = ({ url }) =>
    url.pathname.includes("/members/") ? { status: 500, body: "" } : undefined;
  await expect(open().listComments(id)).rejects.toMatchObject({ kind: "unavailable" });
});

test("a reaction is no edit, unless the server cannot tell", async () => {
  const { gitlab, board, open } = await setUp();
  const id = gitlab.addIssue();
  const [liked, edited] = [gitlab.comment(id, "CSV"), gitlab.comment(id, "PDF")];
  gitlab.wait(5000);
  const at = gitlab.now();
  Object.assign(liked, { updated_at: at });
  Object.assign(edited, { updated_at: at, edited: at });
  const edits = async (from) => (await from.listComments(id)).map(({ editedAt }) => editedAt);
  expect(await edits(board)).toEqual([undefined, at]);
  gitlab.intercept = ({ body }) =>
    body.query && { body: { errors: [{ message: "Field 'note' doesn't exist" }] } };
  expect(await edits(open())).toEqual([at, at]);
});

test("a move takes off the old label as it is spelled, and a dropped change is a failure", async () => {
  const { gitlab, board, open } = await setUp();
  const id = gitlab.addIssue({ labels: ["to do", "bug"] });
  await board.moveTask(id, label("Analyse"));
  expect(gitlab.issue(id).labels).toEqual(["bug", "Analyse"]);
  await expect(open({ token: "token-guest" }).removeTag(id, label("bug"))).rejects.toThrow(/Reporter role/);
  await expect(board.addTag(id, label("a,b"))).rejects.toThrow(/comma/);
});

test("the feed has a note that did not stamp its issue", async () => {
  const { gitlab, board } = await setUp();
  const id = gitlab.addIssue();
  const since = gitlab.now();
  const { created_at } = gitlab.comment(id, "CSV");
  expect(gitlab.issue(id).updated_at < since).toBe(true);
  expect(await board.listChanges(since)).toEqual({ taskIds: [id], asOf: created_at });
});

test("an idle poll in a new process takes two requests, however busy the merge requests are", async () => {
  const { gitlab, open } = await setUp();
  const directory = mkdtempSync(join(tmpdir(), "gitlab-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  await open().create(COLUMNS);
  for (let count = 0; count < 30; count++) gitlab.addIssue();
  const poll = () => runAgents({ board: open(), agents: fixedAgents, cache: { directory } });
  await poll();
  await poll();
  const review = { noteable_type: "MergeRequest", noteable_iid: 7 };
  for (let count = 0; count < 50; count++)
    gitlab.state.events.unshift({ created_at: gitlab.now(), note: review });
  gitlab.requests.length = 0;
  await poll();
  expect(gitlab.requests).toHaveLength(2);

  gitlab.comment("7", "CSV");
  await poll();
  expect(gitlab.issue(7).labels).toContain("Analyse");
});

test.each([
  [{ status: 404, body: "<html>" }, { kind: "unavailable" }],
  [{ status: 404, body: { message: "404 Project Not Found" } }, { kind: "forbidden" }],
  [{ status: 301, body: "" }, { message: expect.stringContaining("new path") }],
  [{ status: 429, body: "Retry later", headers: { "retry-after": "12" } }, { retryAfterMs: 12_000 }],
  [
    { status: 400, body: { message: { title: ["is too long"] } } },
    { message: expect.stringContaining("too long") },
  ],
])("%j is a failure, not a task that is gone", async (reply, failure) => {
  const { gitlab, board } = await setUp();
  gitlab.intercept = () => reply;
  await expect(board.getTask("1")).rejects.toMatchObject(failure);
  expect(gitlab.requests).toHaveLength(1);
});

test("doctor finds what would stop the agents, and init learns whether strangers can file issues", async () => {
  const { gitlab, board, open } = await setUp();
  expect([await board.diagnose(), await board.isPublic()]).toEqual([[], false]);
  gitlab.state.project.visibility = "internal";
  expect(await board.isPublic()).toBe(true);
  Object.assign(gitlab.state.project, { archived: true, issues_access_level: "disabled" });
  gitlab.state.token = { scopes: ["read_api"], expires_at: new Date().toISOString().slice(0, 10) };
  const findings = await open({ token: "token-guest" }).diagnose();
  expect(findings.map(({ message }) => message).join()).toMatch(
    /turned off.*archived.*labels.*scope.*expires/,
  );
});

test("a project is named by its path, id or address, but never by one on another server", async () => {
  const { apiUrl } = await setUp();
  const discover = (known) => definition.discover(known, { env: { GITLAB_TOKEN: "token-agent" } });
  for (const repo of [undefined, "77", `${apiUrl}/${REPO}/-/issues`, `git@127.0.0.1:${REPO}.git`]) {
    expect(await discover({ apiUrl: `${apiUrl}/api/v4/`, repo })).toEqual([
      { label: REPO, options: { repo: REPO } },
    ]);
  }
  await expect(discover({ apiUrl, repo: "acme/other" })).rejects.toThrow(/Check `repo`/);
  const open = (repo: string) => () => gitlabBoard({ token: "t", apiUrl, repo });
  expect(open("https://git.example/acme/shop")).toThrow(/--api-url/);
  for (const repo of ["shop", "acme/..", "acme//shop"]) expect(open(repo)).toThrow(/full path/);
});

test("a person's edit that a write of the description replaced is restored", async () => {
  const { gitlab, board } = await setUp();
  const id = gitlab.addIssue({ description: "First" });
  const overtaken = board.setBlock(id, (text) => {
    gitlab.edit(id, "A person's edit");
    return `${text} and a checklist`;
  });
  await expect(overtaken).rejects.toThrow("Someone edited the description");
  await board.setBlock(id, (text) => `${text} and a checklist`);
  expect(gitlab.issue(id).description).toBe("A person's edit and a checklist");
});

test("a link cannot lead a download out of the project's uploads", async () => {
  const { gitlab, board } = await setUp();
  const links = ["..", "%2E%2e", "../../variables"].map(
    (name) => `[file](/uploads/${"a".repeat(32)}/${name})`,
  );
  const task = await board.getTask(gitlab.addIssue({ description: links.join(" ") }));
  expect(await board.listAttachments(task, [])).toEqual([]);
});

test("names its repository only when all readers of the board can read the code", async () => {
  const { gitlab, board, apiUrl } = await setUp();
  gitlab.state.project.repository_access_level = "private";
  expect(await board.repositoryUrls()).toEqual([]);
  gitlab.state.project.repository_access_level = "enabled";
  expect(await board.repositoryUrls()).toEqual([`${apiUrl}/${REPO}`]);
});

test("names a task's people, mentions no group, and closes the task from any project", async () => {
  const { gitlab, board } = await setUp();
  const id = gitlab.addIssue({}, "reporter");
  gitlab.issue(id).assignees = [{ id: 2, username: "dev", name: "Dee Veloper" }];
  const task = await board.getTask(id);
  expect(task).toMatchObject({
    reporter: { id: "reporter" },
    assignees: [{ id: "dev", name: "Dee Veloper" }],
  });
  const mentions = ["dev", "acme", "all", "project_77_bot_1a2b"].map((name) => board.mention(name));
  expect(await Promise.all(mentions)).toEqual(["@dev", undefined, undefined, undefined]);
  expect(board.closingLine(task)).toBe("Closes #1");
  expect(board.closingLine(task, { fromOtherRepository: true })).toBe(`Closes ${task.url}`);
});

test("a search does not reveal that an internal note contains a word", async () => {
  const { gitlab, board } = await setUp();
  gitlab.comment(gitlab.addIssue(), "layoffs", "dev", { internal: true });
  expect(await board.searchTasks({ words: ["layoffs"], limit: 5 })).toEqual([]);
});

test("a tick that left no version in the history is not undone by a later write", async () => {
  const { gitlab, board } = await setUp();
  const id = gitlab.addIssue({ description: "- [ ] One" });
  gitlab.issue(id).description = "- [x] One";
  await board.setBlock(id, (text) => `${text}\n- [ ] Two`);
  expect(gitlab.issue(id).description).toBe("- [x] One\n- [ ] Two");
});

test("a split's task that GitLab creates after a gateway time-out is not created again", async () => {
  const { gitlab, board } = await setUp();
  await board.create({ columns: ["To Do", "Analyse", "Development"], tags: [] });
  const parts = ["Write the rows", "Add the button"].map((title) => ({
    title,
    description: "As CSV.",
    dependsOn: [],
  }));
  const recommendation = { kind: "split", reason: "It is two things.", tasks: [], parts };
  const analyse = async () => ({ verdict: "unclear", score: 0.3, questions: [], recommendation });
  const [taskId, clock] = [gitlab.addIssue(), manualClock()];
  const run = () => runAgents({ board, agents: [{ role: "ba", method: "model", analyse }], taskId, clock });
  await run();
  gitlab.comment(taskId, "@approve-split");

  let late: { body: object; at: number } | undefined;
  let isCreated = false;
  const finishLateCreate = (now: number) => {
    if (!late || isCreated || now < late.at) return;
    gitlab.addIssue(late.body, "agent");
    isCreated = true;
  };
  gitlab.intercept = ({ method, url, body }) => {
    finishLateCreate(clock.now());
    if (late || method !== "POST" || !url.pathname.endsWith("/issues")) return undefined;
    late = { body, at: clock.now() + 4000 };
    return { status: 504, body: "" };
  };
  await run();
  await run();
  finishLateCreate(late.at);
  expect(gitlab.state.issues.slice(1).map(({ title }) => title)).toEqual(parts.map(({ title }) => title));
});
