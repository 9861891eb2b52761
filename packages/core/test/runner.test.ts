import { BoardError, InputError, ModelError, type Task, TaskError } from "@joan-agents/core";
import { withFaults } from "@joan-agents/core/testing";
import { describe, expect, it } from "vitest";
import { asked, FREE, pending, planFor, READY, type Team, TITLE, team } from "./support/team.js";
import { person } from "./support/tracker.js";

const messages = (t: Team, ...types: string[]) =>
  t.events.filter(({ type }) => types.includes(type)).map(({ message }) => message);

function withTasks(count: number, ...args: Parameters<typeof team>) {
  const t = team(...args);
  for (let n = 1; n <= count; n++) t.add({ title: `Task ${n}` });
  return t;
}

describe("people win", () => {
  const changes: [string, (t: Team) => unknown][] = [
    ["deleted", (t) => t.cards.delete("1")],
    ["closed", (t) => t.edit("1", { closed: true })],
    ["moved", (t) => t.edit("1", { column: "Done" })],
    ["retagged", (t) => t.tag("1", "later")],
    ["edited", (t) => t.edit("1", { description: "Something else" })],
    [
      "made inaccessible",
      (t) => (t.board.getTask = () => Promise.reject(new BoardError("forbidden", "No."))),
    ],
  ];

  it.each(changes)("a task that is %s while the analyst thinks is skipped", async (_name, change) => {
    const t = team();
    t.add();
    t.minds.analyse = async () => {
      change(t);
      return READY;
    };
    expect(await t.ba()).toMatchObject({
      writes: [],
      reports: [`Task '${TITLE}' no longer needs BA attention, skipping`],
    });
  });

  it.each(changes)("a task that is %s while the planner thinks is skipped", async (_name, change) => {
    const t = team();
    t.add({ column: "Analyse", tags: ["Ready"] });
    t.minds.plan = async (brief) => {
      change(t);
      return planFor(brief);
    };
    expect(await t.architect()).toMatchObject({
      writes: [],
      reports: [`Task '${TITLE}' no longer needs Architect attention, skipping`],
    });
  });

  it("a task that changes while it is queued is not judged", async () => {
    const t = withTasks(2);
    t.minds.analyse = async () => {
      t.edit("2", { column: "Done" });
      return READY;
    };
    expect(await t.ba({ concurrency: 1 })).toMatchObject({ outcomes: ["ready", "skipped"], calls: 1 });
  });

  it("a reviewer's edit during a revision is not overwritten", async () => {
    const t = await pending();
    t.say("1", "@revise-plan more");
    t.minds.plan = async (brief) => {
      t.editPlan("1", (plan) => plan.replace("Write", "Stream"));
      return planFor(brief);
    };
    expect(await t.pass()).toMatchObject({ outcomes: ["skipped"], writes: [] });
  });

  it("a workflow tag that is taken off comes back, without a judgement", async () => {
    for (const [t, tag] of [
      [await asked(), "Needs-Clarification"],
      [await pending(), "Plan-Pending-Approval"],
    ] as const) {
      t.untag("1", tag);
      expect(await t.pass()).toMatchObject({ writes: [`+${tag}`], calls: 0 });
    }
  });

  it.each<Partial<Task>>([
    { tags: ["Ready"] },
    { column: "Analyse" },
    { column: "Analyse", tags: ["Planned"] },
    { column: "Analyse", tags: ["Plan-Pending-Approval"] },
    { column: "Development", tags: ["Plan-Pending-Approval"] },
  ])("%j is a person's doing: it is left, and listed with a remedy", async (fields) => {
    const t = team();
    t.add(fields);
    expect(await t.pass()).toMatchObject({ ...FREE, reports: [] });
    expect(await t.client.survey()).toMatchObject([
      { state: "stranded", remedy: expect.stringMatching(/^Move it/) },
    ]);
  });

  it("a task that a newer release has worked on is left alone", async () => {
    const t = team();
    t.add();
    t.say("1", "Something new.\n\njoan-agents · v3 · whatever");
    expect(await t.pass()).toMatchObject(FREE);
    expect(await t.client.show("1")).toMatchObject({ remedy: "Upgrade joan-agents." });
  });
});

describe("a pass", () => {
  it("is not put off by links that the tracker signs anew on each read", async () => {
    const t = withTasks(1);
    const { getTask } = t.board;
    t.board.getTask = (id) => {
      t.edit(id, { description: `![screen](https://example.com/a.png?signature=${t.log.reads.length})` });
      return getTask(id);
    };
    expect((await t.pass()).outcomes).toEqual(["ready", "plan-created"]);
    expect(await t.pass()).toMatchObject(FREE);
  });

  it("takes a task from To Do to a plan, and counts it for both agents", async () => {
    const t = withTasks(1);
    t.add({ description: "TBD" });
    t.add({ title: "asdf" });
    expect((await t.pass()).summary).toMatchObject({
      ok: true,
      ba: { processed: 3, ready: 1, needsClarification: 1, invalid: 1, awaitingResponse: 0 },
      architect: { plansCreated: 1, plansApproved: 0, awaitingApproval: 1 },
    });
    expect((await t.pass()).summary).toMatchObject({
      ba: { processed: 0, awaitingResponse: 1 },
      architect: { awaitingApproval: 1 },
    });
  });

  it("does not count a handed-over task as awaiting approval after a question about its plan", async () => {
    const t = await pending();
    t.say("1", "@explain-plan Why CSV?");
    expect((await t.pass()).summary.architect).toMatchObject({ replied: 1, awaitingApproval: 1 });
    t.say("1", "@approve-plan");
    await t.pass();
    t.say("1", "@explain-plan Why not PDF?");
    expect((await t.pass()).summary.architect).toMatchObject({ replied: 1, awaitingApproval: 0 });
  });

  it.each([undefined, "T-2"])(
    "lists the board once, for the queue, related tasks, keys and branches alike (task: %s)",
    async (taskId) => {
      const t = team();
      t.add({ title: "Billing", column: "Done" });
      for (let n = 0; n < 3; n++) t.add({ description: "Part of T-1. Blocked by T-99." });
      const { analyse } = t.minds;
      t.minds.analyse = (...args) => {
        t.clock.advance(600_000);
        return analyse(...args);
      };
      expect((await t.pass({ taskId })).outcomes).toContain("plan-created");
      expect(t.log.reads.filter((name) => name === "listTasks")).toHaveLength(1);
      expect(t.briefs[0]?.related?.[0]).toMatchObject({ relation: "parent", key: "T-1" });
    },
  );

  it("says how many tasks it found", async () => {
    const t = withTasks(1);
    t.add({ description: "TBD" });
    await t.pass();
    expect(messages(t, "queue")).toEqual(["Found 2 tasks to process", "Found 1 task to process"]);
  });

  it("judges no more tasks at a time than its concurrency", async () => {
    const t = withTasks(9);
    let [now, most] = [0, 0];
    t.minds.analyse = async () => {
      most = Math.max(most, ++now);
      await t.clock.sleep(1);
      now--;
      return READY;
    };
    await t.ba({ concurrency: 3 });
    expect(most).toBe(3);
  });

  it("judges the next tasks while a slow board takes the last ones, without getting far ahead", async () => {
    const t = withTasks(9);
    let judgedBeforeFirstWrite: number | undefined;
    const board = withFaults(t.board, async () => {
      for (let turn = 0; turn < 20; turn++) await t.clock.sleep(1);
      judgedBeforeFirstWrite ??= t.briefs.length;
      return undefined;
    });
    expect((await t.ba({ board, concurrency: 2 })).summary.ba?.ready).toBe(9);
    expect(judgedBeforeFirstWrite).toBeGreaterThan(2);
    expect(judgedBeforeFirstWrite).toBeLessThan(9);
  });

  it("judges up to its limit, which holds back no approval", async () => {
    const t = await pending();
    t.say("1", "@approve-plan");
    t.add({ title: "Later" });
    t.add({ title: "Sooner", priority: "high" });
    const { summary, calls } = await t.pass({ limit: 1 });
    expect(calls).toBe(1);
    expect(summary.tasks.map(({ title, outcome }) => `${title}: ${outcome}`)).toEqual([
      "Sooner: ready",
      "Later: deferred",
      "Sooner: deferred",
      `${TITLE}: plan-approved`,
    ]);
  });

  it("returns the writes of a dry run, which are those of a real one", async () => {
    const t = withTasks(1);
    const dry = await t.ba({ dryRun: true });
    expect(dry).toMatchObject({ writes: [], calls: 1 });
    await t.ba();
    expect(dry.summary.tasks[0]?.writes).toMatchObject([
      { type: "add-comment", body: t.last("1") },
      { type: "move", column: "Analyse" },
      { type: "add-tag", tag: "Ready" },
    ]);
  });

  it("can be about one task, and says why when there is nothing to do", async () => {
    const t = withTasks(2);
    expect((await t.pass({ taskId: "t-2" })).outcomes).toEqual(["ready", "plan-created"]);
    await t.ba({ taskId: "2" });
    expect(messages(t, "warning")).toEqual(["Task 'Task 2' is with the Architect."]);
    await expect(t.run({ taskId: "9" })).rejects.toThrow(InputError);
  });

  it("pauses a task whose text is over 1 MiB, without reading it", async () => {
    const t = team();
    t.add({ description: "é".repeat(400_000) });
    t.say("1", "x".repeat(300_000));
    expect(await t.pass()).toMatchObject({ outcomes: ["paused"], calls: 0 });
    expect(t.last("1")).toContain("1 MiB");
    expect(await t.pass()).toMatchObject(FREE);
  });

  it("keeps to the board's pace", async () => {
    const t = withTasks(3, { writeIntervalMs: 1000 });
    const times: number[] = [];
    const board = withFaults(t.board, ({ taskId }) => void (taskId && times.push(t.clock.now())));
    await t.ba({ board });
    expect(times).toHaveLength(9);
    expect(
      Math.min(...times.slice(1).map((time, index) => time - (times[index] as number))),
    ).toBeGreaterThanOrEqual(1000);
  });

  it("refuses a board that lacks a column, and names the remedy", async () => {
    await expect(team({}, { columns: { analyse: "Triage" } }).run()).rejects.toThrow(
      /no column "Triage".*init/,
    );
  });
});

describe("a failure of the task", () => {
  it.each([
    new TaskError("Its budget is spent."),
    new ModelError("refused", "The model refused."),
    new ModelError("bad-output", "The reply was not valid."),
  ])("pauses it once, and the others go on: %s", async (error) => {
    const t = withTasks(2);
    t.minds.analyse = async ({ task }) => (task.id === "1" ? Promise.reject(error) : READY);
    expect((await t.ba()).outcomes).toEqual(["paused", "ready"]);
    expect(t.bodies("1")).toEqual([expect.stringContaining(error.message)]);
    expect(await t.ba()).toMatchObject(FREE);
  });

  it("is a verdict of the wrong shape", async () => {
    const t = withTasks(1);
    t.minds.analyse = async () => ({ ...READY, criteria: [] });
    expect((await t.ba()).outcomes).toEqual(["paused"]);
  });

  it("is a write that the board keeps refusing", async () => {
    const t = withTasks(1);
    t.board.moveTask = () => Promise.reject(new BoardError("invalid", "The column is full."));
    expect(await t.ba()).toMatchObject({ outcomes: ["paused"], calls: 1 });
    expect(t.last("1")).toContain("The column is full.");
  });
});

describe("a failure of a service", () => {
  const down = () => Promise.reject(new BoardError("unavailable", "The board is down."));

  it("fails a task whose thread cannot be read, and no other", async () => {
    const t = withTasks(2);
    const { listComments } = t.board;
    t.board.listComments = (id) => (id === "1" ? down() : listComments(id));
    const { summary, outcomes } = await t.ba();
    expect([summary.ok, outcomes, t.place("1")]).toEqual([false, ["failed", "ready"], ["To Do"]]);
  });

  it("never reads as an empty board", async () => {
    const t = withTasks(1);
    t.board.describe = down;
    expect((await t.pass()).summary).toMatchObject({ ok: false, outage: { message: "The board is down." } });
  });

  it("does not pay twice for a verdict that the board did not take", async () => {
    const t = withTasks(1);
    const board = withFaults(t.board, ({ index }) => (index < 4 ? "before" : undefined));
    expect(await t.ba({ board, loop: { maxIdlePolls: 1 } })).toMatchObject({ calls: 1 });
    expect(t.place("1")).toEqual(["Analyse", "Ready"]);
  });

  it("stops asking a model that is down, and still hands over", async () => {
    const t = await pending();
    t.say("1", "@approve-plan");
    for (let n = 0; n < 20; n++) t.add({ column: "Analyse", tags: ["Ready"] });
    t.minds.plan = () => Promise.reject(new ModelError("unavailable", "Overloaded."));
    const { summary, calls } = await t.architect({ concurrency: 1 });
    expect(calls).toBe(5);
    expect(summary.architect).toMatchObject({ failed: 5, deferred: 15, paused: 0, plansApproved: 1 });
  });

  it("makes no request before a rate limit resets, shows the wait, and counts no idle poll", async () => {
    const t = withTasks(3);
    const start = t.clock.now();
    const requests: number[] = [];
    const { getTask, describe } = t.board;
    t.board.describe = () => {
      requests.push(t.clock.now() - start);
      return describe();
    };
    t.board.getTask = async (id) => {
      if (requests.push(t.clock.now() - start) === 2) {
        throw new BoardError("rate-limited", "Too many requests.", { retryAfterMs: 120_000 });
      }
      return getTask(id);
    };
    const { summary } = await t.ba({ concurrency: 1, loop: { maxIdlePolls: 1, intervalMs: 1000 } });
    expect(Math.min(...requests.slice(2))).toBe(120_000);
    expect(messages(t, "backoff", "idle")).toEqual([
      expect.stringContaining("Too many requests. Waiting 120 s"),
      "Idle poll #1/1 - no tasks found",
    ]);
    expect(summary).toMatchObject({ ok: true, ba: { ready: 3 } });
  });

  it("holds both agents to a wait that one model asked for", async () => {
    const t = withTasks(1);
    t.add({ column: "Analyse", tags: ["Ready"] });
    t.minds.analyse = () =>
      Promise.reject(new ModelError("rate-limited", "Slow down.", { retryAfterMs: 120_000 }));
    expect(await t.pass()).toMatchObject({ outcomes: ["failed", "deferred"], calls: 1 });
  });

  it("waits out a short rate limit within the pass", async () => {
    const t = withTasks(1);
    const board = withFaults(t.board, ({ index }) => {
      if (index === 0) throw new BoardError("rate-limited", "Slow down.", { retryAfterMs: 5000 });
      return undefined;
    });
    expect(await t.ba({ board })).toMatchObject({ outcomes: ["ready"], calls: 1 });
    expect(t.clock.sleeps).toEqual([5000]);
  });

  it("backs off for longer each time", async () => {
    const t = team();
    const { describe } = t.board;
    t.board.describe = () => (messages(t, "backoff").length < 3 ? down() : describe());
    await t.ba({ loop: { maxIdlePolls: 1 } });
    expect(t.clock.sleeps.filter((ms) => ms > 1000)).toEqual([30_000, 60_000, 120_000]);
  });

  it.each([new ModelError("auth", "Bad key."), new BoardError("auth", "Bad token.")])(
    "ends the run: %s",
    async (error) => {
      const t = withTasks(5);
      t.minds.analyse = () => Promise.reject(error);
      await expect(t.run({ concurrency: 1, loop: {} })).rejects.toBe(error);
      expect([t.briefs.length, t.log.writes]).toEqual([1, []]);
    },
  );
});

describe("a board that would make the agents spam", () => {
  it("ends the run when it does not trust them", async () => {
    const t = withTasks(1);
    const { addComment } = t.board;
    t.board.addComment = (id, draft) =>
      addComment(id, { ...draft, author: person("app", { trusted: false }) });
    await expect(t.run({ loop: {} })).rejects.toThrow(/does not trust app/);
    expect(t.bodies("1")).toHaveLength(1);
  });

  it("is not fought when it undoes their writes", async () => {
    const t = withTasks(1);
    const stop = new AbortController();
    t.board.addTag = async (id) => {
      t.log.writes.push("dropped");
      t.say(id, "That tag is not allowed here.", person("automation", { bot: true }));
    };
    await t.ba({
      loop: {},
      signal: stop.signal,
      onEvent: ({ message }) => /undoing/.test(message) && stop.abort(),
    });
    expect(t.log.writes.filter((write) => write === "dropped")).toHaveLength(4);
  });
});

describe("the loop", () => {
  it("follows work at once, sleeps when idle, and shuts down", async () => {
    const t = withTasks(1);
    t.add({ description: "TBD" });
    const { summary } = await t.ba({ loop: { maxIdlePolls: 2, intervalMs: 30_000 } });
    expect(messages(t, "queue", "idle", "shutdown")).toEqual([
      "Found 2 tasks to process",
      "Idle poll #1/2 - no tasks found",
      "Idle poll #2/2 - no tasks found",
      "Max idle polls reached. Shutting down BA agent.",
    ]);
    expect(t.clock.sleeps).toEqual([30_000]);
    expect(summary).toMatchObject({ ok: true, ba: { ready: 1, needsClarification: 1, awaitingResponse: 1 } });
  });

  it("polls six times, ten minutes apart, and work resets the count", async () => {
    const t = team();
    await t.architect({
      loop: {},
      onEvent(event) {
        t.events.push(event);
        if (event.type === "idle" && event.count === 5 && t.cards.size === 0)
          t.add({ column: "Analyse", tags: ["Ready"] });
      },
    });
    expect(t.clock.sleeps).toEqual(Array(10).fill(600_000));
    expect(messages(t, "idle", "shutdown").slice(-2)).toEqual([
      "Idle poll #6/6 - no tasks in Analyse need attention",
      "Max idle polls reached. Shutting down Architect agent.",
    ]);
  });

  it("sleeps after a pass whose work wrote nothing", async () => {
    const t = withTasks(1);
    t.minds.analyse = async () => (t.briefs.length === 1 ? Promise.reject(new TypeError("A bug.")) : READY);
    await t.ba({ loop: { maxIdlePolls: 1, intervalMs: 7 } });
    expect([t.clock.sleeps, t.place("1")]).toEqual([[7], ["Analyse", "Ready"]]);
  });

  it("ends a real sleep at once when it is stopped", async () => {
    const stop = new AbortController();
    const onEvent = () => void setTimeout(() => stop.abort(), 1);
    const summary = await team().run({
      clock: undefined,
      loop: { maxIdlePolls: Infinity },
      signal: stop.signal,
      onEvent,
    });
    expect(summary.ok).toBe(true);
  });

  it("cancels model calls and finishes begun writes when it is stopped", async () => {
    const t = withTasks(3);
    const stop = new AbortController();
    t.minds.analyse = async ({ task }, { signal }) =>
      task.id === "1"
        ? READY
        : new Promise((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason)));
    const board = withFaults(t.board, ({ taskId }) => void (taskId && stop.abort()));
    expect((await t.ba({ board, concurrency: 2, signal: stop.signal })).outcomes).toEqual([
      "ready",
      "deferred",
      "deferred",
    ]);
    expect(t.place("1")).toEqual(["Analyse", "Ready"]);
  });
});
