import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { boardClient, type TaskBranch } from "@joan-agents/core";
import { memoryLedger, openTaskIndex } from "@joan-agents/core/internal";
import { describe, expect, it, onTestFinished } from "vitest";
import { planFor, type Team, team } from "./support/team.js";
import type { Habits } from "./support/tracker.js";

const BOARDS: [string, Habits][] = [
  ["attaches plans", { linear: true }],
  ["keeps plans in the thread", { github: true, documents: "none" }],
];

/** Each task's plan creates the files that its title lists. */
function teamWith(titles: string[], ...setup: Parameters<typeof team>) {
  const t = team(...setup);
  t.minds.plan = async (brief) => {
    const plan = planFor(brief);
    plan.subtasks[0].files = brief.task.title.split(" ").map((path) => ({ path, action: "create" }));
    plan.subtasks[1].files[0].path = `test/${brief.task.id}.test.ts`;
    return plan;
  };
  for (const title of titles) t.add({ title });
  return t;
}

async function handOver(t: Team) {
  await t.run();
  for (const [id, { task }] of t.cards)
    if (task.tags.includes("Plan-Pending-Approval")) t.say(id, "@approve-plan");
  await t.run();
}

function withBranches(t: Team, states: Record<string, string>) {
  const branchStates = async (tasks: TaskBranch[]) =>
    tasks.map(({ key, branch }) => ({ state: states[key] ?? "absent", ...(states[key] && { branch }) }));
  return boardClient({ ...t.options, repository: { ...t.repository, branchStates } });
}

const blockersOf = async (t: Team, id: string) =>
  (await t.client.show(id, { overview: true })).build.blockers.map(({ key }) => key);

describe("colliding plans", () => {
  it.each(BOARDS)("are found on a board that %s", async (_name, habits) => {
    const t = teamWith(["a.ts CHANGELOG.md", "a.ts b.ts", "c.ts CHANGELOG.md", "a.ts", "b.ts"], habits);
    await handOver(t);
    t.edit("4", { closed: true });
    t.edit("5", { column: "In Review" });
    const conflictsOf = async (id: string) =>
      (await boardClient(t.options).show(id, { overview: true })).conflicts;
    expect(await conflictsOf("2")).toEqual([
      { id: "1", key: "T-1", files: ["a.ts"] },
      { id: "5", key: "T-5", files: ["b.ts"] },
    ]);
    expect(await conflictsOf("3")).toEqual([]);
    t.edit("5", { restricted: true });
    expect((await withBranches(t, { "T-1": "merged" }).show("2", { overview: true })).conflicts).toEqual([]);
  });

  it("leave out a file that nearly every open plan changes", async () => {
    const t = teamWith(Array.from({ length: 10 }, (_, at) => `routes.ts ${Math.floor(at / 2)}.ts`));
    await t.run();
    expect((await t.client.overview())[0].conflicts).toEqual([{ id: "2", key: "T-2", files: ["0.ts"] }]);
  });

  it("are saved, so that the next command reads only those that changed", async () => {
    const t = teamWith(Array.from({ length: 25 }, (_, at) => `${at}.ts`));
    await handOver(t);
    const cache = { directory: mkdtempSync(join(tmpdir(), "plans-")) };
    onTestFinished(() => rmSync(cache.directory, { recursive: true }));
    const changed = [];
    t.board.listChanges = async () => ({ taskIds: changed, asOf: "2026-02-01T00:00:00.000Z" });
    const client = () => boardClient({ ...t.options, cache });
    async function requestsOf(command: () => Promise<unknown>) {
      t.log.reads.length = 0;
      await command();
      return t.log.reads.length;
    }
    const show = () => client().show("1", { overview: true });

    expect(await requestsOf(show)).toBeGreaterThan(25);
    expect(await requestsOf(show)).toBeLessThan(6);
    expect(await requestsOf(() => client().next())).toBeLessThan(6);
    // A brief reads the five most similar tasks too.
    expect(await requestsOf(() => client().brief("2"))).toBeLessThan(16);

    // The task ends up in the same column with the same tags, so only the feed tells of the new plan.
    t.minds.plan = async (brief) => {
      const plan = planFor(brief);
      plan.subtasks[0].files = [{ path: "0.ts", action: "create" }];
      return plan;
    };
    t.say("9", "@revise-plan Use the other file.");
    await handOver(t);
    changed.push("9");
    expect((await show()).conflicts).toEqual([{ id: "9", key: "T-9", files: ["0.ts"] }]);
    await t.clock.sleep(86_400_000);
    expect(await requestsOf(show)).toBeGreaterThan(25);
  });

  it("cost an idle poll nothing, with 1,000 open plans", { timeout: 120_000 }, async () => {
    const t = teamWith(["a.ts"]);
    await handOver(t);
    for (let id = 2; id <= 1000; id++) {
      const card = structuredClone(t.card("1"));
      t.cards.set(`${id}`, { ...card, task: { ...card.task, id: `${id}`, key: `T-${id}` } });
    }
    // The release reads the layout, the list and each thread.
    t.log.reads.length = 0;
    await t.run();
    expect(t.log.reads.length).toBe(1002);

    t.board.listChanges = async () => ({ taskIds: [], asOf: "2026-02-01T00:00:00.000Z" });
    const index = openTaskIndex(t.options);
    await index.refreshStatuses(0);
    expect(await index.overview()).toHaveLength(1000);
    t.log.reads.length = 0;
    await t.clock.sleep(60_000);
    await index.poll();
    await index.overview();
    expect(t.log.reads).toEqual([]);
  });
});

describe("the overview", () => {
  it("tells the states of handed-over work apart", async () => {
    const t = teamWith(["a.ts", "b.ts", "c.ts", "d.ts", "e.ts"]);
    t.edit("2", { description: "Blocked by T-1" });
    await handOver(t);
    await t.client.tick("3", "DEV-1");
    const footer = "joan-agents · v2 · check · iabcdef12 eabcdef12 c0123456789";
    const { createdAt } = t.say("4", `The branch falls short of the approved plan.\n\n${footer}`);
    const builds = (await withBranches(t, { "T-5": "merged" }).overview()).map(({ build }) => build);
    expect(builds).toMatchObject([
      { state: "ready" },
      { state: "blocked", blockers: [{ key: "T-1" }] },
      { state: "in-progress", progress: { ticked: 1, total: 2 } },
      { state: "failing", check: { ok: false, commit: "0123456789", at: createdAt } },
      { state: "merged" },
    ]);
  });

  it("names who is waited for, since the plan and not since a notice", async () => {
    const t = team({}, { approvers: ["lead"] });
    t.add({ description: "TBD", reporter: { id: "ann", name: "Ann" } });
    t.add();
    await t.run();
    const since = t.card("2").comments.at(-1).createdAt;
    t.say("2", "@approve-plan");
    await t.run();
    expect(await t.client.overview()).toMatchObject([{ people: ["Ann"] }, { people: ["lead"], since }]);
  });

  it("of an index follows a blocker that closes", async () => {
    const t = teamWith(["a.ts"]);
    t.add({ column: "Done" });
    t.edit("1", { description: "Blocked by T-2" });
    await handOver(t);
    const index = openTaskIndex(t.options);
    await index.refreshStatuses(0);
    expect((await index.overview())[0].build.state).toBe("blocked");
    t.edit("2", { closed: true });
    await index.reread(["2"]);
    expect((await index.overview())[0].build.state).toBe("ready");
  });
});

describe("blockers", () => {
  it.each([
    ["## Blocked by\n\n- T-2: the scales, on order\n- the legal review\n- T-3: the weights", ["T-2", "T-3"]],
    ["**Dependencies**\n\n1. The scales (T-2)\n2. Blocks T-3", ["T-2"]],
    ["Dependencies: T-2 (scales, on order), legal review, T-3. See T-4, T-5.", ["T-2", "T-3"]],
    ["Requires T-2\nblocked-by: T-3\nPrerequisites: T-4", ["T-2", "T-3", "T-4"]],
    ["| Field | Value |\n|---|---|\n| **Blocked by** | T-2, T-3 |\n| Related | T-4 |", ["T-2", "T-3"]],
    ["- Blocked by:\n  - T-2\n- T-3 is related", ["T-2"]],
    ["This depends on the following:\n\n- T-2\n\nRelated:\n\n- T-3", ["T-2"]],
    ["## Dependencies\n\nThese must be done first:\n\n- T-2\n- T-3", ["T-2", "T-3"]],
    ["## Dependencies\n\n## Work that comes after this\n\n- T-2", []],
    ["## Blockers (hard)\n\n| Task | Why |\n|---|---|\n| T-2 | scales |\n| T-3 | weights |", ["T-2", "T-3"]],
    ["This is blocked by tickets T-2,\nT-3 and\nT-4.", ["T-2", "T-3", "T-4"]],
    ["Blocked: T-2/T-3 + T-4", ["T-2", "T-3", "T-4"]],
    [
      "Blocked by T-2, T-3, T-4\n\nT-2 is no longer a blocker. No longer waiting for T-3. T-4 no longer blocks?",
      ["T-4"],
    ],
    ["Blocked by [T-2] and [T-3]", ["T-2", "T-3"]],
    ["Blocked by: T-2 | T-3", ["T-2", "T-3"]],
    ["Depends on T-2, which adds weights, and on T-3.", ["T-2", "T-3"]],
    ["Blocked by the weights task (T-2)", ["T-2"]],
    ["Is this blocked by T-2?", []],
    ["Blocked by T-2.\n\nSo this is not blocked by T-2, right?", ["T-2"]],
    ["This is blocked by T-2 - any news?", ["T-2"]],
    ["T-3 is merged, but this still depends on T-2. T-2 is not a blocker for T-4.", ["T-2"]],
    ["The format depends on the locale (T-2).", []],
    ["Note: T-2 is blocked by T-3.\n\n- T-4: the button (depends on T-3)", []],
    ["T-1 is blocked by T-2. UTF-8 export depends on T-3, can we hurry?", ["T-2", "T-3"]],
    ["The fix requires T-2 to stay as it is. It was blocked by T-3.", []],
  ])("are read from %j", async (description, expected) => {
    const t = team();
    t.add({ description });
    for (let count = 0; count < 4; count++) t.add({ column: "Done" });
    await handOver(t);
    expect(await blockersOf(t, "1")).toEqual(expected);
  });

  it("that are closed never crowd out an open one, and a comment can withdraw one", async () => {
    const t = team();
    t.add({ description: `Blocked by ${Array.from({ length: 31 }, (_, at) => `T-${at + 2}`).join(", ")}` });
    for (let count = 0; count < 31; count++) t.add({ column: "Done", closed: count < 30 });
    await handOver(t);
    expect(t.last("1")).toContain("T-32");
    expect((await t.client.related("1"))[0]).toMatchObject({ relation: "blocker", key: "T-32" });
    const seen = [];
    for (const text of [
      "Is it not blocked by T-32?",
      "No longer blocked by T-32.",
      "Blocked by T-32",
      "Unblocked: T-32",
    ]) {
      t.say("1", text);
      seen.push((await blockersOf(t, "1")).length);
    }
    expect(seen).toEqual([1, 0, 1, 0]);
  });

  it("are inherited, except for an epic's own tasks", async () => {
    const t = team();
    t.add({ column: "Done" });
    t.add({ column: "Done", description: "Blocked by T-1, T-3 and T-4" });
    for (const title of ["One", "Two"]) t.add({ title, description: "Part of T-2" });
    await handOver(t);
    expect(await blockersOf(t, "3")).toEqual(["T-1"]);
  });

  it("pass from a closed task that was split to its tasks, in both directions", async () => {
    const t = team();
    const { getTask } = t.board;
    t.board.getTask = (key) => getTask(key.replace("T-", ""));
    const part = (parent: string) => `Part of ${parent}\n\njoan-agents · split s1 · part 1`;
    t.add({ column: "Done" });
    t.add({ closed: true, description: "Blocked by T-1" });
    t.add({ closed: true, description: part("T-2") });
    t.add({ description: part("T-3") });
    t.add({ description: "Blocked by T-2" });
    await handOver(t);
    expect([await blockersOf(t, "4"), await blockersOf(t, "5")]).toEqual([["T-1"], ["T-4"]]);
  });
});

describe("the next task", () => {
  it("is not pushed or merged, and collides with no work in progress if it can", async () => {
    const t = teamWith(["a.ts", "b.ts", "a.ts c.ts", "b.ts d.ts"]);
    await handOver(t);
    const client = withBranches(t, { "T-1": "pushed", "T-2": "merged" });
    expect((await client.next()).key).toBe("T-4");
    t.edit("4", { closed: true });
    expect((await client.next()).key).toBe("T-3");
    t.edit("3", { closed: true });
    expect((await client.findNext()).reasons).toEqual([
      "T-1 is being built on the pushed branch feature/a-ts.",
      "T-2 is merged, and can be closed.",
    ]);
  });

  it("is an epic's task before the epic", async () => {
    const t = team();
    t.add({ priority: "urgent" });
    t.add({ description: "Part of T-1" });
    await handOver(t);
    expect((await t.client.next()).key).toBe("T-2");
  });

  it("is not an epic whose task is still being planned or built", async () => {
    const t = teamWith(["a.ts"]);
    await handOver(t);
    t.add({ title: "b.ts", description: "Part of T-1" });
    expect((await t.client.findNext()).reasons).toEqual(["T-1 comes after its task T-2."]);
    await t.run();
    t.say("2", "@approve-plan");
    await t.run();
    expect(await withBranches(t, { "T-2": "pushed" }).next()).toBeUndefined();
    expect((await withBranches(t, { "T-2": "merged" }).next()).key).toBe("T-1");
  });

  it("is not an epic whose task is blocked, unless by the epic itself", async () => {
    const t = teamWith(["a.ts", "b.ts"]);
    t.add({ column: "Done" });
    await handOver(t);
    t.say("2", "Part of T-1\n\nBlocked by T-3");
    expect((await t.client.findNext()).reasons).toEqual([
      "T-1 comes after its task T-2.",
      "T-2 waits for T-3.",
    ]);
    t.say("2", "Blocked by T-1");
    expect((await t.client.next()).key).toBe("T-1");
  });

  it("names a circle of blockers, also through a task that is not handed over", async () => {
    const t = team();
    t.add({ description: "Blocked by T-2" });
    t.add({ column: "Done", description: "Blocked by T-1" });
    await handOver(t);
    expect((await t.client.findNext()).reasons[0]).toContain("circle: T-1 → T-2 → T-1");
  });
});

it("ticks all the sub-tasks or none, and none of a plan that was sent back", async () => {
  const t = teamWith(["a.ts", "b.ts"]);
  await handOver(t);
  await expect(t.client.tick("1", ["DEV-1", "DEV-9"])).rejects.toThrow("DEV-9");
  expect(t.card("1").task.description).not.toContain("[x]");
  expect(await t.client.tick("1", ["DEV-1", "test-1"])).toMatchObject({ subtask: "DEV-1, TEST-1", left: [] });
  t.say("2", "@revise-plan It cannot work.");
  await expect(t.client.tick("2", "DEV-1")).rejects.toThrow("sent back");
  await t.run();
  await expect(t.client.tick("2", "DEV-1")).rejects.toThrow("sent back");
  await handOver(t);
  expect(await t.client.tick("2", "DEV-1")).toMatchObject({ changed: true });
});

it("reports on open and closed tasks, for a period", async () => {
  const t = team();
  t.board.listChanges = async () => ({ taskIds: [...t.cards.keys()] });
  t.add();
  t.add({ description: "TBD" });
  t.add({ description: "TBD" });
  await t.run();
  t.say("1", "@revise-plan Shorter.");
  const { createdAt: since } = t.say("2", "That is settled.");
  await handOver(t);
  t.edit("2", { closed: true });
  const ledger = memoryLedger();
  for (const account of ["1", "3"])
    await ledger.record({
      at: since,
      model: "m",
      account,
      inputTokens: 1,
      outputTokens: 1,
      costUsd: 1,
      failed: false,
    });
  const client = boardClient({ ...t.options, ledger });
  const calls = t.briefs.length;

  const report = await client.report();
  expect(report).toMatchObject({
    tasks: { analysed: 3, closed: 1 },
    questions: { asked: 2, answered: 1 },
    plans: { written: 2, approved: 2, approvedFirstTime: 1 },
    cost: { totalUsd: 2, perPlannedTaskUsd: 1 },
    weeks: [{ start: "2025-12-29", analysed: 3, approved: 2 }],
  });
  expect(report.waiting.peopleMs).toBeGreaterThan(0);
  expect(report.waiting.agentsMs).toBeGreaterThan(0);
  expect(await client.report({ since })).toMatchObject({ tasks: { analysed: 1 }, questions: { asked: 0 } });
  await expect(client.report({ since: "2026-02-30" })).rejects.toThrow("is not a date");
  expect(t.briefs).toHaveLength(calls);
});

describe("a plan's comment and the briefs", () => {
  it.each(BOARDS)("name the plans that collide, on a board that %s", async (_name, habits) => {
    const t = teamWith(["a.ts"], habits);
    await handOver(t);
    const before = t.bodies("1");
    t.add({ title: "a.ts b.ts" });
    await t.run();
    expect(t.briefs.at(-1).openPlans).toMatchObject([{ key: "T-1", files: ["a.ts", "test/1.test.ts"] }]);
    expect(t.last("2")).toContain("same files:** T-1 (`a.ts`).");
    expect((await t.client.show("2")).plan.markdown).not.toContain("same files");
    await handOver(t);
    t.board.closingLine = ({ key }) => `Closes ${key}`;
    const { approved, markdown } = await t.client.brief("2");
    expect(approved).toBe(true);
    expect(markdown).toMatch(/same files.*T-1: a\.ts.*`Closes T-2`/s);
    expect(t.bodies("1")).toEqual(before);
  });
});

describe("mentions", () => {
  const [ANN, BOB] = ["ann", "bob"].map((id) => ({ id, name: id }));
  const mentionsOn = (t: Team, id: string) =>
    t
      .bodies(id)
      .join("\n")
      .match(/(?<=^Cc: ).*/gm) ?? [];
  function mentioning(...setup: Parameters<typeof team>) {
    const t = team(...setup);
    t.board.mention = async (account) => (account === "everyone" ? undefined : `@${account.split("@")[0]}`);
    return t;
  }

  it.each(BOARDS)("reach the reporter and then the assignee, on a board that %s", async (_name, habits) => {
    const t = mentioning(habits);
    t.add({ description: "TBD", reporter: ANN, assignees: [BOB] });
    await t.run();
    t.say("1", "That is settled.");
    await t.run();
    // Jira gives a mention back under the person's name.
    t.card("1").comments.at(-1).body = t.last("1").replace("@bob", "@Bob Smith");
    t.say("1", "@approve-plan");
    await t.run();
    expect(mentionsOn(t, "1")).toEqual(["@ann", "@Bob Smith"]);
    expect(t.place("1")).toEqual(["Development", "Planned"]);
  });

  it.each([
    [{ approvers: ["cy", "cy@shop.test", "everyone", "di"] }, ["@cy @di"]],
    [{ mentions: false }, []],
  ])("follow the workflow %j", async (workflow, expected) => {
    const t = mentioning({}, workflow);
    t.add({ reporter: ANN, assignees: [BOB] });
    await t.run();
    expect(mentionsOn(t, "1")).toEqual(expected);
  });

  it("reach the parent's reporter from a task of a split", async () => {
    const t = mentioning();
    t.add({ column: "Done", reporter: ANN });
    t.add({ description: "Part of T-1\n\nTBD\n\njoan-agents · split s1 · part 1", reporter: BOB });
    await t.run();
    expect(mentionsOn(t, "2")).toEqual(["@ann"]);
    expect(await t.client.overview()).toMatchObject([{ people: ["ann"] }]);
  });
});

describe("advice to close a duplicate", () => {
  function advising() {
    const t = team();
    const { getTask } = t.board;
    t.board.getTask = (key) => getTask(key.replace("T-", ""));
    t.minds.analyse = async ({ task }) => ({
      verdict: "unclear",
      score: 0.3,
      questions: [],
      recommendation: {
        kind: "duplicate",
        reason: "Same.",
        tasks: [task.id === "1" ? "T-2" : "T-1"],
        parts: [],
      },
    });
    return t;
  }
  const advised = (t: Team) =>
    ["1", "2"].filter((id) => t.bodies(id).join().includes("looks like a duplicate"));

  it("says when the other task is closed", async () => {
    const t = advising();
    t.add({ closed: true });
    t.add();
    await t.run();
    expect(t.last("2")).toContain("T-1 is closed.");
  });

  it("is given to only one of two tasks, at once or after the first is closed", async () => {
    const t = advising();
    t.add();
    t.add();
    await t.run();
    expect(advised(t)).toHaveLength(1);
    const [first] = advised(t);
    const other = first === "1" ? "2" : "1";
    t.edit(first, { closed: true });
    t.untag(other, "Agents-Paused");
    await t.run({ board: { ...t.board } });
    expect(advised(t)).toEqual([first]);
  });
});

it.each([
  ["feature/{key}-{title}", "SHOP-12", "feature/SHOP-12-export-invoices-as-csv"],
  ["{key}-{title}", "#12", "12-export-invoices-as-csv"],
  ["pat/{title}", "T-1", "pat/export-invoices-as-csv"],
])("names a branch by the template %s", async (branch, key, expected) => {
  const t = team({}, { branch });
  t.add({ key });
  await t.run();
  expect((await t.client.brief("1")).branch).toBe(expected);
});

it.each([
  ["pat/t-1-export", "T-1", "T-1"],
  ["pat/T-12-export", "T-1", "No open task"],
  ["fix/12-export", "#12", "#12"],
  ["node-12-upgrade", "#12", "No open task"],
])("verify on the branch %s looks for %s", async (branch, key, expected) => {
  const t = team();
  t.add({ key });
  await t.run();
  const repository = { ...t.repository, diff: async () => ({}), currentBranches: async () => [branch] };
  // The plan is not approved, so the refusal names the task that was found.
  await expect(boardClient({ ...t.options, repository }).verify()).rejects.toThrow(
    new RegExp(`^${expected}`),
  );
});
