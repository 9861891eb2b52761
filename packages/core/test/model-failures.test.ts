import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BoardError, ModelError } from "@joan-agents/core";
import { afterAll, describe, expect, it } from "vitest";
import { FREE, READY, type Team, team } from "./support/team.js";

const root = mkdtempSync(join(tmpdir(), "failures-"));
afterAll(() => rmSync(root, { recursive: true }));

const TIME_OUT = new ModelError("unavailable", "No reply from private.example.", { reason: "time-out" });
const BLOCKED = new ModelError("forbidden", "Blocked by private.example.", { reason: "blocked" });
const CRASH = new ModelError("unavailable", "500 from private.example.");
const REJECTED = new ModelError("invalid", "Invalid prompt.");
const CUT = new ModelError("invalid", "Set OLLAMA_CONTEXT_LENGTH.", { reason: "cut-prompt" });

/** The tasks titled Bad meet the error. Each pass is a new process with the same state folder. */
function board(titles: string[], error?: ModelError) {
  const t = team();
  Object.assign(t.options, { cache: { directory: mkdtempSync(join(root, "state-")) }, concurrency: 1 });
  for (const title of titles) t.add({ title });
  t.minds.analyse = async ({ task }) => (task.title === "Bad" ? Promise.reject(error) : READY);
  return t;
}
const bad = (count: number) => Array<string>(count).fill("Bad");
const good = (count: number) => Array<string>(count).fill("Good");

describe("a task that the model fails on", () => {
  it.each([TIME_OUT, BLOCKED])("holds up no others, and is paused at its third try: %s", async (error) => {
    const t = board([...bad(4), "Good"], error);
    const { summary } = await t.ba();
    expect(summary).toMatchObject({ ok: false, ba: { ready: 1, failed: 4, paused: 0 } });
    expect(summary.outage).toBeUndefined();
    expect((await t.ba()).summary.ba).toMatchObject({ failed: 4 });
    expect((await t.ba()).summary.ba).toMatchObject({ paused: 4 });
    expect(t.bodies("1")).toEqual([expect.not.stringContaining("private.example")]);
    expect(await t.ba()).toMatchObject(FREE);
    expect(t.briefs.every(({ task }) => t.cards.has(task.id))).toBe(true);
  });

  it("holds up others for only one run, when so many fail that it looks like an outage", async () => {
    const t = board([...bad(7), "Good"], CRASH);
    expect((await t.ba()).summary.ba).toMatchObject({ failed: 5, deferred: 3 });
    expect((await t.ba()).summary.ba).toMatchObject({ failed: 7, ready: 1 });
    for (let run = 0; run < 4; run++) await t.ba();
    expect((await t.client.survey()).filter(({ state }) => state === "paused")).toHaveLength(7);
  });

  it("is paused when the model answered others while it timed out", async () => {
    const t = board(["Good", "Bad"]);
    t.minds.analyse = async ({ task }) => {
      for (let turn = 0; turn < (task.title === "Bad" ? 20 : 10); turn++) await t.clock.sleep(1);
      return task.title === "Bad" ? Promise.reject(TIME_OUT) : READY;
    };
    for (let run = 0; run < 3; run++) await t.ba({ concurrency: 2 });
    expect(t.place("2")).toContain("Agents-Paused");
  });

  it("is paused at once for a request that is rejected right after an answer", async () => {
    const t = board(["Bad", "Good", "Bad", "Bad"], REJECTED);
    expect((await t.ba()).outcomes).toEqual(["failed", "ready", "paused", "failed"]);
  });

  it("goes behind the others in the next run", async () => {
    const t = board(["Bad", "Good"], CRASH);
    await t.ba({ limit: 1 });
    expect((await t.ba({ limit: 1 })).summary.tasks[0]).toMatchObject({ title: "Good", outcome: "ready" });
  });

  it.each([
    [BLOCKED, 1],
    [TIME_OUT, 2],
  ])("does not take down a task whose brief quotes it: %s", async (error, runs) => {
    const t = board(["Bad", "Good"], error);
    t.board.getRelations = async (id) => ({
      parent: id === "2" ? "1" : undefined,
      children: [],
      blockers: [],
    });
    t.minds.analyse = async (brief) =>
      JSON.stringify(brief).includes("Bad") ? Promise.reject(error) : READY;
    for (let run = 0; run < runs; run++) await t.ba();
    expect(t.briefs.some(({ related }) => related)).toBe(true);
    expect(t.place("2")).toContain("Ready");
  });

  it("is counted anew once it has been edited", async () => {
    const t = board(["Bad", "Good"], TIME_OUT);
    await t.ba();
    await t.ba();
    t.edit("1", { description: "Shorter." });
    expect((await t.ba()).outcomes).toEqual(["failed"]);
  });

  it("is never paused for a prompt that the server cuts", async () => {
    const t = board([...bad(4), "Good"], CUT);
    for (let run = 0; run < 6; run++) expect((await t.ba()).summary.ba).toMatchObject({ failed: 4 });
    expect(t.place("5")).toContain("Ready");
  });
});

describe("a model that fails on everything", () => {
  const noCredit = new ModelError("rate-limited", "No credit.", { reason: "billing" });

  it.each([TIME_OUT, CRASH, noCredit])(
    "pauses nothing, and is asked only a few times a run: %s",
    async (error) => {
      const t = board(bad(12), error);
      for (let run = 0; run < 12; run++) {
        const { summary, writes, calls } = await t.ba();
        expect([summary.outage?.message, writes]).toEqual([error.message, []]);
        expect(calls).toBeLessThanOrEqual(error === noCredit ? 1 : 5);
      }
      t.minds.analyse = async () => READY;
      expect((await t.ba()).summary.ba).toMatchObject({ ready: 12 });
    },
  );

  it("pauses nothing when it goes down right after an answer", async () => {
    const t = board(["Good", "Bad"], CRASH);
    for (let run = 0; run < 8; run++) await t.ba();
    expect(t.place("2")).toEqual(["To Do"]);
  });

  it.each([BLOCKED, CUT, REJECTED])("ends the run when its set-up is wrong: %s", async (error) => {
    const t = board(bad(9), error);
    await expect(t.ba()).rejects.toThrow(`${error.message} This happened for each of T-1, T-2, T-3`);
    expect([new Set(t.briefs.map(({ task }) => task.id)).size, t.log.writes]).toEqual([5, []]);
  });
});

describe("sixteen jobs at once", () => {
  /** An analyst that goes through the meter as a real one does. Returns the time of each request. */
  function metered(t: Team, answer: (index: number, meter) => unknown) {
    const requests: number[] = [];
    const usage = { inputTokens: 1, outputTokens: 1 };
    t.minds.analyse = async (_brief, { meter }) => {
      await meter.authorize({ id: "model" }, usage);
      const index = requests.push(t.clock.now()) - 1;
      await t.clock.sleep(0);
      await answer(index, meter);
      await meter.record({ id: "model" }, usage);
      return READY;
    };
    return requests;
  }

  it("spend one request on a bad key", async () => {
    const t = board(good(16));
    const requests = metered(t, () => Promise.reject(new ModelError("auth", "Bad key.")));
    await expect(t.ba({ concurrency: 16 })).rejects.toThrow("Bad key.");
    expect(requests).toHaveLength(1);
  });

  it.each([TIME_OUT, BLOCKED, new ModelError("refused", "No.")])(
    "are not held up by three that fail: %s",
    async (error) => {
      const t = board(good(16));
      metered(t, (index) => index < 3 && Promise.reject(error));
      // A blocked task is asked again without its related tasks, so it may get through.
      expect((await t.ba({ concurrency: 16 })).summary.ba?.ready).toBeGreaterThanOrEqual(13);
    },
  );

  it("run side by side after the first answer", async () => {
    const t = board(good(16));
    const waiting: (() => void)[] = [];
    const allArrived = (resolve) => waiting.push(resolve) === 15 && waiting.map((release) => release());
    metered(t, (index) => index > 0 && new Promise(allArrived));
    expect((await t.ba({ concurrency: 16 })).summary.ba).toMatchObject({ ready: 16 });
  });

  it("all keep to a short wait that one of them was asked for", async () => {
    const t = board(good(16));
    const limit = new ModelError("rate-limited", "Slow down.", { retryAfterMs: 7000 });
    const requests = metered(t, (index, meter) => index === 0 && meter.noteRateLimit(limit));
    expect((await t.ba({ concurrency: 16 })).summary).toMatchObject({ ok: true, ba: { ready: 16 } });
    expect(requests[1] - requests[0]).toBeGreaterThanOrEqual(7000);
  });
});

describe("a board that refuses writes", () => {
  /** Refuses comments and tags on the tasks that `isRefused` picks. Returns the function that ends that. */
  function refuse(t: Team, kind: BoardError["kind"], isRefused = (_id: string) => true) {
    const { addComment, addTag } = t.board;
    const refusing = (write) => (id, value) =>
      isRefused(id) ? Promise.reject(new BoardError(kind, "It is archived.")) : write(id, value);
    Object.assign(t.board, { addComment: refusing(addComment), addTag: refusing(addTag) });
    return () => Object.assign(t.board, { addComment, addTag });
  }

  it.each(["forbidden", "invalid", "unavailable"] as const)(
    "stops the spending across runs, and no verdict is paid for twice: %s",
    async (kind) => {
      const t = board(good(30));
      const allow = refuse(t, kind);
      expect((await t.ba({ concurrency: 4 })).calls).toBeLessThanOrEqual(10);
      for (let run = 0; run < 3; run++) {
        const { calls, summary } = await t.ba({ concurrency: 4 });
        expect([calls, summary.ok]).toEqual([0, false]);
        expect(summary.outage?.message).toContain("It is archived.");
      }
      allow();
      expect((await t.ba({ concurrency: 4 })).summary).toMatchObject({ ok: true, ba: { ready: 30 } });
      expect(t.briefs).toHaveLength(30);
    },
  );

  it("is not assumed from tasks that are refused while others are written", async () => {
    const t = board(good(12));
    refuse(t, "forbidden", (id) => Number(id) % 2 === 0);
    expect((await t.ba()).summary.ba).toMatchObject({ ready: 6, failed: 6 });
    t.add();
    expect(await t.ba()).toMatchObject({ calls: 1, summary: { ba: { ready: 1 } } });
  });

  it("is put to the test by a task that a person names, and by any task after a day", async () => {
    const refusingFirstThree = async () => {
      const t = board(good(5));
      refuse(t, "forbidden", (id) => Number(id) <= 3);
      expect((await t.ba()).summary.ba).toMatchObject({ failed: 3, deferred: 2 });
      return t;
    };
    const named = await refusingFirstThree();
    await named.ba({ taskId: "4" });
    expect((await named.ba()).summary.ba).toMatchObject({ ready: 1, deferred: 0 });

    const later = await refusingFirstThree();
    later.clock.advance(86_400_000);
    expect((await later.ba()).summary.ba).toMatchObject({ ready: 2, deferred: 0 });
  });

  it("later gets a kept plan and a kept answer exactly as a healthy board would", async () => {
    async function threadAfter(isRefusedFirst: boolean) {
      const t = board(good(1));
      t.agents.architect.explain = async () => "It is the smallest change.";
      await t.ba();
      for (const outcome of ["plan-created", "replied"]) {
        if (isRefusedFirst) {
          const allow = refuse(t, "forbidden");
          await t.architect();
          allow();
        }
        expect((await t.architect()).outcomes).toEqual([outcome]);
        t.say("1", "@explain-plan Why this way?");
      }
      return [t.briefs.length, t.bodies("1")];
    }
    expect(await threadAfter(true)).toEqual(await threadAfter(false));
  });

  it("does not get a kept verdict for a task that has changed", async () => {
    const t = board(good(1));
    const allow = refuse(t, "forbidden");
    await t.ba();
    allow();
    t.edit("1", { description: "Something else." });
    expect(await t.ba()).toMatchObject({ outcomes: ["ready"], calls: 1 });
  });
});
