import { createHmac } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { boardClient, diagnose, InputError, runAgents } from "@joan-agents/core";
import { all } from "@joan-agents/core/adapter";
import { checkBoard, manualClock, withFaults } from "@joan-agents/core/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { fixedAgents } from "../../core/src/testing/agents.js";
import definition from "../src/index.js";
import { commentReply, issueReply, relationsReply } from "../src/replies.js";
import { account, doc, field, paragraph } from "./support/jira.js";
import { FILE, IMAGE, MENTION, NATIVE } from "./support/native.js";
import { reference } from "./support/schemas.js";
import { CLOUD_ID, EMAIL, setUp } from "./support/server.js";

const INTERNAL = { jsdPublic: false };
const TODO = { id: "1", name: "To Do" };

const run = (board, options) => runAgents({ board, agents: fixedAgents, clock: manualClock(), ...options });
const stateOf = ({ fields }) => [fields.status.name, ...fields.labels.toSorted()];
const ours = ({ comments }) => comments.filter(({ author }) => author.accountId === "agent");

/** An issue whose plan waits for approval. */
async function planned(options) {
  const site = await setUp(options);
  const issue = site.jira.add({ description: doc(...NATIVE), reporter: account("carl") });
  site.jira.comment(issue.id, "As CSV, please", INTERNAL);
  await run(site.board);
  expect(stateOf(issue)).toEqual(["Analyse", "Plan-Pending-Approval"]);
  return { ...site, issue };
}

describe("the hand-over", () => {
  test("keeps every node, and adds a native task list", async () => {
    const { jira, board, issue } = await planned();
    jira.comment(issue.id, "@approve-plan");
    await run(board);
    const { content } = issue.fields.description;
    expect(stateOf(issue)).toEqual(["Development", "Planned"]);
    expect(content.slice(0, NATIVE.length)).toEqual(NATIVE);
    expect(content.at(-1)).toMatchObject({
      type: "taskList",
      content: [{ content: [{ text: expect.stringMatching(/^TEST-1/) }] }],
    });
  });

  test("reads a plan of 60 sub-tasks back from numbered comments", async () => {
    const { jira, board } = await setUp();
    const issue = jira.add({ status: jira.status("Analyse"), labels: ["Ready"] });
    const [, planner] = fixedAgents;
    async function plan(brief) {
      const { subtasks, ...rest } = await planner.plan(brief);
      const part = (_, at) => ({
        ...subtasks[0],
        id: `DEV-${at + 1}`,
        text: `Write \`column_${at}\` as **text** (a < b)`,
      });
      return { ...rest, subtasks: [...Array.from({ length: 59 }, part), subtasks[1]] };
    }
    await run(board, { agents: [{ ...planner, plan }] });
    expect(JSON.stringify(issue.comments)).toMatch(/Plan, part 2 of/);
    jira.comment(issue.id, "@approve-plan");
    await run(board);
    expect(stateOf(issue)).toEqual(["Development", "Planned"]);
    expect(JSON.stringify(issue.fields.description).match(/"taskItem"/g)).toHaveLength(60);
    expect(JSON.stringify(issue.comments)).not.toMatch(/differs from|Markdown source/);
  });

  test("does not overwrite an image that is added at the last moment", async () => {
    const { jira, board, issue } = await planned();
    jira.comment(issue.id, "@approve-plan");
    const edited = doc(...NATIVE, IMAGE);
    await run({
      ...board,
      setBlock(...args) {
        jira.set(issue.id, { description: edited });
        return board.setBlock(...args);
      },
    });
    expect(issue.fields.description).toEqual(edited);
    expect(stateOf(issue)).not.toContain("Planned");
  });

  test("the kit fails a board that writes its Markdown back", async () => {
    const { jira, board } = await setUp();
    const lossy = {
      ...board,
      setBlock: undefined,
      async editTask(id, text) {
        jira.set(id, { description: null });
        await board.editTask(id, text);
      },
    };
    const nativeContent = {
      add: (id) => jira.set(id, { description: doc(IMAGE) }),
      read: (id) => jira.find(id).fields.description.content,
    };
    const names = await checkBoard(lossy, { skip: { "?": "" } }).catch(({ message }) =>
      message.split("are: ")[1].slice(0, -1).split(", "),
    );
    const skip = Object.fromEntries(
      names.filter((name) => name !== "native content").map((name) => [name, "not under test"]),
    );
    await expect(checkBoard(lossy, { nativeContent, skip })).rejects.toThrow(
      /After a hand-over, .*mediaSingle.*Add setBlock/s,
    );
  });

  test.each([
    [
      "a missing transition",
      (jira) => jira.missingTransitions.push("2>3"),
      /no transition.* from .* to Development/,
    ],
    [
      "a required field",
      (jira) => Object.assign(jira.screens, { 3: { customfield_7: field("Team") } }),
      /requires (the field )?Team/,
    ],
  ])("%s is found by doctor, and pauses the task without Planned", async (_, misconfigure, reason) => {
    const { jira, board, issue } = await planned();
    expect((await diagnose({ board })).ok).toBe(true);
    misconfigure(jira);
    expect((await diagnose({ board })).checks).toContainEqual(
      expect.objectContaining({ level: "error", message: expect.stringMatching(reason) }),
    );

    jira.comment(issue.id, "@approve-plan");
    await run(board);
    expect(stateOf(issue)).toEqual(["Analyse", "Agents-Paused", "Plan-Pending-Approval"]);
    expect(JSON.stringify(issue.comments.at(-1))).toMatch(reason);

    Object.assign(jira, { missingTransitions: [], screens: {} });
    await board.removeTag(issue.id, { id: "Agents-Paused" });
    await run(board);
    expect(stateOf(issue)).toEqual(["Development", "Planned"]);
  });

  test("`fields` fills a required field in", async () => {
    const { jira, board, issue } = await planned({ fields: { customfield_7: "Billing" } });
    jira.screens[3] = { customfield_7: field("Team") };
    jira.comment(issue.id, "@approve-plan");
    expect(await board.diagnose()).toEqual([]);
    await run(board);
    expect(issue.fields).toMatchObject({ status: { name: "Development" }, customfield_7: "Billing" });
  });

  test("`fields` replaces no value that a person gave, and fills an empty one that only a validator asks for", async () => {
    const { jira, board } = await setUp({ fields: { team: "Billing", parts: [{ id: "1" }], other: "x" } });
    jira.screens[2] = { team: field("Team"), parts: field("Components", { required: false }) };
    const issue = jira.add({ team: "Payments", parts: [] });
    await board.moveTask(issue.id, { id: "2", name: "Analyse" });
    expect(issue.fields).toMatchObject({ status: { id: "2" }, team: "Payments", parts: [{ id: "1" }] });
  });
});

describe("who is heard", () => {
  test("in a service project our comments are internal, and only an internal note approves", async () => {
    const { jira, board, issue } = await planned({ service: true });
    jira.comment(issue.id, "@approve-plan", { author: account("carl", "customer") });
    jira.comment(issue.id, "@approve-plan", { author: account("customer-with-an-account") });
    await run(board);
    expect(stateOf(issue)).not.toContain("Planned");
    jira.comment(issue.id, "@approve-plan", INTERNAL);
    await run(board);
    expect(stateOf(issue)).toEqual(["Development", "Planned"]);
    expect(new Set(ours(issue).map(({ jsdPublic }) => jsdPublic))).toEqual(new Set([false]));
    expect(await board.isPublic()).toBe(true);
  });

  test("a restricted comment is not read, and neither a bot nor a visitor approves", async () => {
    const { jira, board, issue } = await planned();
    jira.comment(issue.id, "Salaries are in it. @approve-plan", {
      visibility: { type: "role", value: "Managers" },
    });
    jira.comment(issue.id, "@approve-plan", { author: account("automation", "app") });
    jira.comment(issue.id, "@approve-plan", { author: undefined });
    await run(board);
    expect(stateOf(issue)).toEqual(["Analyse", "Plan-Pending-Approval"]);
    expect(JSON.stringify([await board.listComments(issue.id), await board.getTask(issue.id)])).not.toContain(
      "Salaries",
    );
  });

  test("an issue tells its reporter and its security level, and is gone once it is moved", async () => {
    const { jira, board } = await setUp();
    const issue = jira.add({
      reporter: account("carl"),
      security: { name: "Staff" },
      priority: { id: "2", name: "Hoch" },
    });
    expect(await board.getTask("shop-1")).toMatchObject({
      id: issue.id,
      reporterId: "carl",
      restricted: true,
      priority: "high",
      column: "To Do",
    });
    issue.key = "OPS-9";
    expect(await board.getTask(issue.id)).toBeUndefined();
    expect(await board.getTask("../myself")).toBeUndefined();
  });
});

describe("who may approve", () => {
  const AGENT = { type: "mention", attrs: { id: "agent", text: "@Joan Agents" } };

  test.each([" @approve-plan", ", looks good, @approve-plan"])(
    "the Reply button's mention does not spoil %j",
    async (text) => {
      const { jira, board, issue } = await planned();
      jira.comment(issue.id, doc(paragraph(AGENT, text)));
      await run(board);
      expect(stateOf(issue)).toEqual(["Development", "Planned"]);
    },
  );

  test("a reply's number comes first, and any other mention stays", async () => {
    const { jira, board } = await setUp();
    const { id } = jira.add();
    for (const words of [
      [AGENT, " 1: yes"],
      [AGENT, " can you look?"],
      [MENTION, " @approve-plan"],
    ])
      jira.comment(id, doc(paragraph(...words)));
    expect((await board.listComments(id)).map(({ body }) => body)).toEqual([
      "1: yes",
      "@Joan Agents can you look?",
      "@Ann @approve-plan",
    ]);
  });

  test.each([
    [["permission"], [undefined, true]],
    [["assignable"], [undefined, true]],
    [[], [true, true]],
  ])(
    "an author is unconfirmed unless one of the searches %j shows a right to write",
    async (userSearches, expected) => {
      const { jira, board, requests } = await setUp();
      Object.assign(jira, { userSearches, readers: ["rita"] });
      const { id } = jira.add();
      for (const name of ["ann", "rita"]) jira.comment(id, "Hello", { author: account(name) });
      expect((await board.listComments(id)).map(({ author }) => author)).toMatchObject(
        expected.map(() => ({ trusted: true, self: false })),
      );
      requests.length = 0;
      expect((await board.getTask(id)).comments.map(({ author }) => author.unconfirmed)).toEqual(expected);
      expect(requests).toHaveLength(1);
      const warns = (await board.diagnose()).some(({ message }) => message.includes("search for users"));
      expect(warns).toBe(userSearches.length === 0);
    },
  );

  test("a failed search is not remembered as a refusal", async () => {
    const { jira, board } = await setUp();
    const { id } = jira.add();
    jira.comment(id, "Hello");
    const search = jira.routes["GET /user/permission/search"];
    jira.routes["GET /user/permission/search"] = () => [503, {}];
    await expect(board.listComments(id)).rejects.toMatchObject({ kind: "unavailable" });
    jira.routes["GET /user/permission/search"] = search;
    expect((await board.listComments(id))[0].author.unconfirmed).toBeUndefined();
  });

  test("a comment tells who edited it, and whether it is the agents' own", async () => {
    const { jira, board } = await setUp();
    const { id } = jira.add();
    jira.comment(id, "As written", { updateAuthor: account("ann") });
    jira.comment(id, "Changed", { updated: "2099-01-01T00:00:00.000+0000", updateAuthor: account("bob") });
    await board.addComment(id, { body: "Ours" });
    const thread = await board.listComments(id);
    expect(thread.map(({ editedBy, author }) => [editedBy, author.self])).toEqual([
      [undefined, false],
      ["bob", false],
      [undefined, true],
    ]);
    expect(await board.account()).toEqual(thread[2].author);
  });
});

test.each([
  [{ issuerestrictions: { projectrole: [{ restrictionValue: "10002" }] }, shouldDisplay: true }, true],
  [{ issuerestrictions: {}, shouldDisplay: true }, undefined],
])("a team-managed issue with %j has restricted: %s", async (issuerestriction, restricted) => {
  const { jira, board } = await setUp();
  jira.add({ issuerestriction });
  const tasks = [
    await board.getTask("SHOP-1"),
    ...(await all(board.listTasks({}))),
    ...(await board.searchTasks({ words: ["export"], limit: 5 })),
  ];
  expect(tasks.map((task) => task.restricted)).toEqual([restricted, restricted, restricted]);
});

test.each(["ann", "Ann@example.com"])(
  "a mention of %s notifies her, and a link that a text merely holds does not",
  async (who) => {
    const { jira, board, apiUrl } = await setUp();
    const issue = jira.add({ reporter: account("ann"), assignee: account("bob") });
    await board.addComment(issue.id, {
      body: `${await board.mention(who)}, see [@bob](${apiUrl}/jira/people/bob)`,
    });
    const nodes = issue.comments[0].body.content[0].content;
    expect(nodes.filter(({ type }) => type === "mention")).toEqual([
      { type: "mention", attrs: { id: "ann", text: "@ann" } },
    ]);
    expect(await board.getTask(issue.id)).toMatchObject({
      reporter: { id: "ann", name: "ann" },
      assignees: [{ id: "bob" }],
    });
  },
);

test("a search covers comments and closed issues", async () => {
  const { jira, board } = await setUp();
  jira.add();
  const { id } = jira.add({ status: jira.status("Done") });
  jira.comment(id, "We decided against semicolons.");
  expect(await board.searchTasks({ words: ["Semicolons", "tabs"], limit: 5 })).toMatchObject([
    { id, closed: true },
  ]);
});

describe("a description that is edited at the same moment", () => {
  async function racing(when) {
    const { jira, board } = await setUp();
    const issue = jira.add();
    jira.set(issue.id, { description: doc(paragraph("Old")) });
    const save = jira.routes["PUT /issue/:id"];
    const editAt = (moment) =>
      when.includes(moment) && jira.set(issue.id, { description: doc(paragraph(`Saved ${moment}`)) });
    jira.routes["PUT /issue/:id"] = (request) => {
      editAt("before");
      const reply = save(request);
      editAt("after");
      return reply;
    };
    const read = async () => (await board.getTask(issue.id)).description;
    return { jira, read, write: () => board.setBlock(issue.id, (text) => `${text}\n\nBlock`) };
  }

  test("gets the person's edit back, and the write fails", async () => {
    const { read, write } = await racing(["before"]);
    await expect(write()).rejects.toMatchObject({ kind: "unavailable" });
    expect(await read()).toBe("Saved before");
  });

  test.each([[["after"]], [["before", "after"]]])("keeps the newest text with edits %j", async (when) => {
    const { read, write } = await racing(when);
    await write();
    expect(await read()).toBe("Saved after");
  });

  test("says where the edit is if it cannot be restored", async () => {
    const { jira, write } = await racing(["before"]);
    delete jira.routes["PUT /rest/api/2/issue/:id"];
    await expect(write()).rejects.toThrow(/Copy it from the issue's History/);
  });
});

test("a new description keeps every image and file", async () => {
  const { jira, board } = await setUp();
  const inline = { type: "mediaInline", attrs: { id: "77", collection: "" } };
  const inList = { type: "bulletList", content: [{ type: "listItem", content: [paragraph("Step"), IMAGE] }] };
  const issue = jira.add({ description: doc(paragraph("See ", inline), inList, FILE) });
  await boardClient({ board }).edit(issue.key, { description: "All new." });
  expect(issue.fields.description).toEqual(doc(paragraph("All new."), paragraph(inline), IMAGE, FILE));
});

describe("a field for acceptance criteria", () => {
  const criteriaField = "customfield_9";
  const CRITERIA = doc({
    type: "bulletList",
    content: [{ type: "listItem", content: [paragraph("A file downloads")] }],
  });

  test.each([
    [CRITERIA, "Export.\n\n## Acceptance criteria\n\n- A file downloads"],
    ["A file downloads", "Export.\n\n## Acceptance criteria\n\nA file downloads"],
    [[{ value: "One" }, { name: "Two" }], "Export.\n\n## Acceptance criteria\n\n- One\n- Two"],
    [null, "Export."],
  ])("is read as the description's last section, case %#", async (value, description) => {
    const { jira, board } = await setUp({ criteriaField });
    const { id } = jira.add({ description: doc(paragraph("Export.")), [criteriaField]: value });
    expect([await board.getTask(id), ...(await all(board.listTasks({})))]).toMatchObject([
      { description },
      { description },
    ]);
  });

  test("is never copied into the description, and a hand-over settles", async () => {
    const { jira, board } = await setUp({ criteriaField });
    const issue = jira.add({ description: doc(...NATIVE), [criteriaField]: CRITERIA });
    jira.comment(issue.id, "As CSV, please");
    await run(board);
    jira.comment(issue.id, "@approve-plan");
    await run(board);
    const settled = structuredClone(issue);
    await run(board);
    expect(issue).toEqual(settled);
    expect(stateOf(issue)).toEqual(["Development", "Planned"]);

    const { description } = await board.getTask(issue.id);
    await board.setBlock(issue.id, (text) => text.replace("[ ] DEV-1", "[x] DEV-1"));
    expect((await board.getTask(issue.id)).description).toBe(description.replace("[ ] DEV-1", "[x] DEV-1"));
    expect(JSON.stringify(issue.fields.description)).not.toContain("A file downloads");
    await expect(board.editTask(issue.id, { description: `${description} row` })).rejects.toThrow(
      /Change them in Jira/,
    );
  });

  test("is found by init, and doctor tells when the config lacks it or has a wrong one", async () => {
    const { jira, apiUrl, open } = await setUp();
    jira.add();
    const scoped = (id) => ({ type: "PROJECT", project: { id } });
    jira.customFields = [
      { id: "customfield_1", name: "Acceptance criteria met" },
      { id: "customfield_2", name: "Acceptance Criteria", scope: scoped("555") },
      { id: "customfield_3", name: "Acceptance Criteria" },
      { id: criteriaField, name: "Acceptance criteria", scope: scoped("100") },
    ];
    const choices = await definition.discover(
      { apiUrl },
      { env: { JIRA_EMAIL: EMAIL, JIRA_API_TOKEN: "classic" } },
    );
    expect(choices.map(({ options }) => options.criteriaField)).toEqual([criteriaField, "customfield_3"]);
    expect(await open({ criteriaField }).diagnose()).toEqual([]);
    expect(await open().diagnose()).toMatchObject([
      { level: "warning", remedy: expect.stringContaining(criteriaField) },
    ]);
    expect(await open({ criteriaField: "customfield_404" }).diagnose()).toMatchObject([{ level: "error" }]);
  });
});

describe("a new issue", () => {
  const DRAFT = {
    title: "Export",
    description: "As CSV.",
    column: TODO,
    tags: [{ id: "agents" }],
    idempotencyKey: "k",
  };

  test("gets labels and a description that the create screen lacks, even after an interruption", async () => {
    const { jira, board } = await setUp();
    jira.createScreen = {};
    const save = jira.routes["PUT /issue/:id"];
    jira.routes["PUT /issue/:id"] = () => [503, {}];
    await expect(board.createTask(DRAFT)).rejects.toMatchObject({ kind: "unavailable" });
    jira.routes["PUT /issue/:id"] = save;
    for (const idempotencyKey of ["k", "other"])
      expect(await board.createTask({ ...DRAFT, idempotencyKey })).toMatchObject({
        tags: ["agents"],
        description: "As CSV.",
      });
    expect(jira.issues).toHaveLength(2);
  });

  test.each([
    [undefined, "Task"],
    ["Bug", "Bug"],
    ["Fehler", "Bug"],
  ])("for a German account with the issueType %s is a %s", async (issueType, name) => {
    const { jira, board } = await setUp({ issueType });
    await board.createTask(DRAFT);
    expect(jira.issues[0].fields.issuetype.name).toBe(name);
  });

  test("is refused without a request if its description is too long for Jira's format", async () => {
    const { board, requests } = await setUp();
    expect(() => board.checkText({ title: "Export", description: '"'.repeat(20_000) })).toThrow(
      /Jira holds 32767/,
    );
    expect(requests).toEqual([]);
  });

  test("is not doubled when Jira creates it seconds after its gateway gave up", async () => {
    const { jira, board } = await setUp();
    const parent = jira.add();
    const parts = ["Write the rows", "Add the button"].map((title) => ({
      title,
      description: "As CSV.",
      dependsOn: [],
    }));
    const recommendation = { kind: "split", reason: "It is two things.", tasks: [], parts };
    const analyse = async () => ({ verdict: "unclear", score: 0.3, questions: [], recommendation });
    const options = {
      agents: [{ role: "ba", method: "model", analyse }],
      taskId: parent.id,
      clock: manualClock(),
    };
    await run(board, options);
    jira.comment(parent.id, "@approve-split");

    const [create, read] = [jira.routes["POST /issue"], jira.routes["GET /issue/:id"]];
    let late: { request: object; at: number } | undefined;
    jira.routes["POST /issue"] = (request) => {
      jira.routes["POST /issue"] = create;
      late = { request, at: options.clock.now() + 4000 };
      return [504, {}];
    };
    const finishLateCreate = (now) => {
      if (!late || now < late.at) return;
      create(late.request);
      late = undefined;
    };
    jira.routes["GET /issue/:id"] = (request) => {
      finishLateCreate(options.clock.now());
      return read(request);
    };
    await run(board, options);
    finishLateCreate(Number.POSITIVE_INFINITY);
    expect(jira.issues.slice(1).map(({ fields }) => fields.summary)).toEqual(parts.map(({ title }) => title));
  });
});

test("files of restricted or ignored comments, and those of other customers, are not listed", async () => {
  const { jira, board } = await setUp();
  const { id } = jira.add({ reporter: account("carl", "customer") });
  const post = (name, file, node, more) => {
    jira.attach(id, { name: file }, account(name));
    return jira.comment(id, doc(node), { author: account(name), ...more }).id;
  };
  const shown = post("ann", "screen.png", IMAGE);
  post("bob", "salaries.csv", FILE, { visibility: { type: "role", value: "Managers" } });
  const ignored = post("eve", "screen.png", IMAGE);
  jira.attach(id, { name: "server.log" });
  jira.attach(id, { name: "request.txt" }, account("carl", "customer"));
  jira.attach(id, { name: "stranger.txt" }, account("sam", "customer"));

  const task = await board.getTask(id);
  const files = await board.listAttachments(
    task,
    task.comments.filter((comment) => comment.id !== ignored),
  );
  expect(files.map(({ name, commentId }) => [name, commentId])).toEqual([
    ["server.log", undefined],
    ["request.txt", undefined],
    ["screen.png", shown],
  ]);
});

describe("a lagging search", () => {
  test("doubles no comment, in this process or the next", async () => {
    const { jira, board, open } = await setUp();
    const issue = jira.add();
    jira.freezeIndex();
    for (const each of [board, board, open()]) await run(each);
    expect(ours(issue)).toHaveLength(1);
  });

  test("doubles no part of a split, though the run stops after each issue that it creates", async () => {
    const { jira, open } = await setUp();
    const parent = jira.add();
    const parts = [
      { title: "Write the rows", description: "As CSV.", dependsOn: [] },
      { title: "Add the button", description: "In the list.", dependsOn: [1] },
    ];
    const recommendation = { kind: "split", reason: "It is two things.", tasks: [], parts };
    const analyse = async () => ({ verdict: "unclear", score: 0.3, questions: [], recommendation });
    const agents = [{ role: "ba", method: "model", analyse }];
    await run(open(), { agents });
    jira.comment(parent.id, "@approve-split");
    jira.freezeIndex();
    for (const issues of [2, 3, 3]) {
      const stop = new AbortController();
      const dying = withFaults(open(), ({ method }) => {
        if (stop.signal.aborted) return "before";
        if (method !== "createTask") return undefined;
        stop.abort();
        return "after";
      });
      await run(dying, { agents, taskId: parent.id, signal: stop.signal });
      expect(jira.issues).toHaveLength(issues);
    }
    const [, rows, button] = jira.issues;
    expect(await open().getRelations(button.id)).toMatchObject({ parent: parent.id, blockers: [rows.id] });
    expect(JSON.stringify(parent.comments.at(-1))).toMatch(/SHOP-2: Write the rows.*SHOP-3: Add the button/);
  });

  test("hides no new issue from a list of the whole board, or from a repeated create", async () => {
    const { jira, open } = await setUp();
    const parent = jira.add();
    jira.freezeIndex();
    for (const parentId of [undefined, parent.id]) {
      const draft = {
        title: "Part",
        description: "",
        column: TODO,
        parentId,
        idempotencyKey: `key ${parentId}`,
      };
      expect((await open().createTask(draft)).id).toBe((await open().createTask(draft)).id);
    }
    expect((await all(open().listTasks({}))).map(({ key }) => key).sort()).toEqual([
      "SHOP-1",
      "SHOP-2",
      "SHOP-3",
    ]);
  });
});

test("a child is of the level below its parent, and stands alone below a sub-task", async () => {
  const { jira, board } = await setUp();
  const ids = [jira.add({ issuetype: { id: "10" } }).id];
  while (ids.length < 4)
    ids.push(
      (await board.createTask({ title: "Part", description: "", column: TODO, parentId: ids.at(-1) })).id,
    );
  expect(ids.map((id) => jira.find(id).fields.issuetype.hierarchyLevel)).toEqual([1, 0, -1, 0]);
  expect(await board.linkTask(ids[3], { kind: "parent", taskId: ids[2] })).toBe(false);
  expect(await board.linkTask(ids[3], { kind: "parent", taskId: ids[0] })).toBe(true);
  expect((await board.getRelations(ids[0])).children).toEqual([ids[1], ids[3]]);
});

test("a field that a new issue requires is named, with the remedy", async () => {
  const { jira, board } = await setUp();
  jira.createScreen.customfield_7 = field("Team");
  await expect(board.createTask({ title: "Export", description: "", column: TODO })).rejects.toThrow(
    /requires Team \(customfield_7\).*`board.fields`/,
  );
});

test("a priority is set to the site's own, and one that it lacks is refused", async () => {
  const { jira, board } = await setUp();
  const { id } = await board.createTask({ title: "Soon", description: "", column: TODO, priority: "urgent" });
  expect(jira.find(id).fields.priority.name).toBe("Highest");
  await board.setPriority(id, "low");
  expect((await board.getTask(id)).priority).toBe("low");
  await expect(board.setPriority(id, "none")).rejects.toThrow(/It offers Highest, High, Medium, Low/);
});

test("an idle poll of 1,000 waiting tasks takes two requests, in a new process too", async () => {
  const { jira, requests, board, open } = await setUp();
  const directory = await mkdtemp(join(tmpdir(), "jira-"));
  onTestFinished(() => rm(directory, { recursive: true }));
  const first = jira.add();
  await run(board);
  while (jira.issues.length < 1000) {
    const { id } = jira.add({ status: first.fields.status, labels: first.fields.labels });
    jira.comment(id, first.comments[0].body, { author: account("agent") });
  }
  const options = { cache: { directory }, clock: undefined };
  await run(open(), options);
  requests.length = 0;
  await run(open(), options);
  expect(requests.map(({ path }) => path)).toEqual(["/rest/api/3/search/jql", "/rest/api/3/myself"]);

  jira.comment(first.id, "1: yes");
  await run(open(), options);
  expect(stateOf(first)).toEqual(["Analyse", "Plan-Pending-Approval"]);
});

describe("access", () => {
  const discover = (apiUrl, token, known) =>
    definition.discover({ apiUrl, ...known }, { env: { JIRA_EMAIL: EMAIL, JIRA_API_TOKEN: token } });

  test.each([false, true])(
    "an expired token is no empty board (without Jira's header: %s)",
    async (hidesLoginReason) => {
      const { jira, board } = await setUp({ token: "expired" });
      jira.hidesLoginReason = hidesLoginReason;
      const { id } = jira.add();
      const reads = [
        () => all(board.listTasks({ columns: [TODO] })),
        () => board.listChanges("2026-01-01T00:00:00Z"),
        () => board.getTask(id),
      ];
      for (const read of reads)
        await expect(read()).rejects.toMatchObject({
          kind: "auth",
          message: expect.stringContaining("JIRA_API_TOKEN"),
        });
    },
  );

  test("init finds that a token is scoped, and the board then goes through the gateway", async () => {
    const { jira, apiUrl, open } = await setUp();
    expect(await discover(apiUrl, "classic")).toMatchObject([
      { options: { project: "SHOP" } },
      { label: "Operations" },
    ]);
    const [{ options }] = await discover(apiUrl, "scoped", { project: "web shop" });
    expect(options).toEqual({ project: "SHOP", cloudId: CLOUD_ID });
    const task = await open({ ...options, token: "scoped" }).getTask(jira.add().id);
    expect(task.url).toBe(`${apiUrl}/browse/SHOP-1`);
    await expect(discover(apiUrl, "expired")).rejects.toMatchObject({ kind: "auth" });
  });

  test("Data Center is refused by name", async () => {
    const { jira, apiUrl, board } = await setUp();
    jira.isDataCenter = true;
    for (const attempt of [() => discover(apiUrl, "classic"), () => run(board), () => board.getTask("1")]) {
      await expect(attempt()).rejects.toThrow(/Only Jira Cloud is supported, not Data Center/);
    }
  });

  test("a missing status or project is named", async () => {
    const { board, open } = await setUp();
    const client = boardClient({ board, workflow: { columns: { analyse: "Refinement" } } });
    await expect(client.setUp()).rejects.toThrow(/lacks these statuses: Refinement.*It has: To Do, Analyse/);
    await expect(open({ project: "NONE" }).describe()).rejects.toThrow(/no project NONE/);
    expect(() => open({ project: 'A" OR project = "B' })).toThrow(InputError);
  });

  test("doctor names missing permissions and what it could not check", async () => {
    const { jira, board } = await setUp();
    const messages = async () =>
      (await board.diagnose()).map(({ level, message }) => `${level}: ${message}`).join("\n");
    jira.add();
    Object.assign(jira, {
      missingTransitions: ["1>2"],
      createScreen: { components: field("Components") },
    });
    expect(await messages()).toMatch(
      /error: .*no transition from To Do to Analyse.*warning: .*could not be checked.*warning: A new Task requires the field Components/s,
    );
    jira.deniedPermissions = ["ADD_COMMENTS"];
    expect(await messages()).toBe("error: The account lacks the Add Comments permission in SHOP.");
  });

  test("a rate limit lasts until Jira's reset time", async () => {
    const { jira, board } = await setUp();
    jira.failure = [
      429,
      {},
      { date: "Fri, 01 May 2026 10:00:00 GMT", "x-ratelimit-reset": "2026-05-01T10:02Z" },
    ];
    await expect(board.describe()).rejects.toMatchObject({ kind: "rate-limited", retryAfterMs: 120_000 });
  });
});

describe("webhooks", () => {
  const deliver = (board, payload, secret = "secret") => {
    const body = JSON.stringify(payload);
    const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    const headers = { "x-hub-signature": signature, "x-atlassian-webhook-identifier": "d1" };
    return board.parseWebhook(
      new Request("http://localhost/webhooks/jira", { method: "POST", headers, body }),
    );
  };

  test("a signed delivery names an issue of this project", async () => {
    const { board } = await setUp({ webhookSecret: "secret" });
    const edit = {
      webhookEvent: "jira:issue_updated",
      issue: { id: "7", key: "SHOP-1" },
      changelog: { items: [{ field: "description" }] },
    };
    expect(await deliver(board, edit)).toEqual({ taskIds: ["7"], deliveryId: "d1", textEdited: true });
    expect((await deliver(board, { ...edit, issue: { id: "8", key: "SHOPS-1" } })).taskIds).toEqual([]);
    await expect(deliver(board, edit, "wrong")).rejects.toMatchObject({ kind: "auth" });
  });

  test.skipIf(!reference("jira-samples.json"))("recorded deliveries and replies are understood", async () => {
    const samples = Object.fromEntries(
      reference("jira-samples.json").samples.map(({ name, body }) => [name, body]),
    );
    for (const name of ["webhook-comment-created", "webhook-labels", "webhook-edited"]) {
      const { id, key } = samples[name].issue;
      const { board } = await setUp({ webhookSecret: "secret", project: key.split("-")[0] });
      expect(await deliver(board, samples[name])).toMatchObject({
        taskIds: [id],
        textEdited: name === "webhook-edited",
      });
    }
    const issues = ["issue-links-attachment", "issue-subtask", "issue-team-managed"].map(
      (name) => samples[name],
    );
    for (const issue of issues)
      expect(issueReply.safeParse(issue).error ?? relationsReply.safeParse(issue).error).toBeUndefined();
    for (const comment of samples["comments-internal"].comments)
      expect(commentReply.safeParse(comment).error).toBeUndefined();
  });
});
