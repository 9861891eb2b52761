import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BoardError, type RunOptions } from "@joan-agents/core";
import fc from "fast-check";
import { afterAll, describe, expect, it, vi } from "vitest";
import { ACTIONS, interruptedPass, runs, schedule, settle } from "./support/schedules.js";
import { FREE, PLANNED, team } from "./support/team.js";

const MINUTE = 60_000;
const root = mkdtempSync(join(tmpdir(), "feed-"));
afterAll(() => rmSync(root, { recursive: true }));

/** A board too large to read at each poll, whose feed stamps in whole seconds. Each pass is a new process. */
function withFeed(others = 40, other = { description: "TBD" } as object) {
  const t = team({}, { maxClarificationRounds: 2, maxPlanRevisions: 2 });
  const cache = { directory: mkdtempSync(join(root, "state-")), key: "config" };
  const feed = { log: [] as { id: string; stamp: number; showsAt: number }[], lag: (): number => 0 };
  const states = new Map<string, string>();

  function noteChanges() {
    const now = t.clock.now();
    for (const [id, card] of t.cards) {
      const state = JSON.stringify(card);
      if (states.get(id) !== state)
        feed.log.push({ id, stamp: now - (now % 1000), showsAt: now + feed.lag() });
      states.set(id, state);
    }
  }
  t.board.listChanges = async (since) => {
    t.log.reads.push("listChanges");
    noteChanges();
    const shown = feed.log.filter(({ showsAt }) => showsAt <= t.clock.now());
    const changed = shown.filter(({ stamp }) => since && stamp >= Date.parse(since));
    const asOf = new Date(Math.max(0, ...shown.map(({ stamp }) => stamp))).toISOString();
    return { taskIds: changed.map(({ id }) => id), asOf };
  };
  Object.assign(t.options, { cache });
  for (let n = 0; n < others; n++) t.add({ id: `other-${n}`, title: `Other ${n}`, ...other });

  async function poll(more?: Partial<RunOptions>) {
    t.log.reads.length = 0;
    return {
      ...(await t.pass(more)),
      reads: [...t.log.reads],
      threads: t.log.reads.filter((name) => name === "listComments").length,
    };
  }
  async function wait(ms: number) {
    noteChanges();
    await t.clock.sleep(ms);
  }
  return { ...t, cache, feed, poll, wait };
}

async function quiet() {
  const t = withFeed();
  await settle(t);
  await t.wait(20 * MINUTE);
  await t.poll();
  await t.wait(6 * MINUTE);
  await t.poll();
  return t;
}

describe("a poll of a board with a feed", () => {
  it("reads no handed-over task until one is sent back", async () => {
    const t = withFeed(30, {});
    await settle(t);
    for (const id of t.cards.keys()) t.say(id, "@approve-plan");
    await t.wait(MINUTE);
    await settle(t);
    expect((await t.poll()).reads).toEqual(["listChanges"]);
    t.say("other-7", "@revise-plan DEV-1 cannot work.");
    await t.wait(MINUTE);
    const { outcomes, threads } = await t.poll();
    expect(outcomes).toEqual(["plan-revised"]);
    expect(threads).toBeLessThan(t.cards.size / 2);
  });

  it("makes one request when idle, right after a bulk edit too, and still reports who waits", async () => {
    const t = withFeed();
    await settle(t);
    expect(await t.poll()).toMatchObject({
      reads: ["listChanges"],
      summary: { ba: { awaitingResponse: 40 } },
    });
  });

  it("reads only what changed, even within the second of the last poll", async () => {
    const t = await quiet();
    t.say("other-1", "settled");
    expect((await t.poll()).threads).toBeLessThan(10);
    await t.poll();
    t.say("other-1", "@approve-plan");
    expect((await t.poll()).threads).toBeLessThan(10);
    expect(t.place("other-1")).toEqual(PLANNED);
  });

  it("finds a change that the feed showed late, after it had moved on", async () => {
    const t = await quiet();
    t.feed.lag = () => 2 * MINUTE;
    t.say("other-1", "settled");
    await t.wait(MINUTE);
    t.feed.lag = () => 0;
    t.say("other-2", "+1");
    expect(await t.poll()).toMatchObject(FREE);
    await t.wait(5 * MINUTE);
    expect((await t.poll()).threads).toBeLessThan(10);
    expect(t.place("other-1")).toContain("Plan-Pending-Approval");
  });

  it("finds within an hour a change that the feed never shows", async () => {
    const t = await quiet();
    t.feed.lag = () => Infinity;
    t.say("other-1", "settled");
    expect(await t.poll()).toMatchObject(FREE);
    await t.wait(60 * MINUTE);
    expect((await t.poll()).outcomes).toContain("clarified");
  });

  it("keeps work that a pass left undone", async () => {
    const t = await quiet();
    t.say("other-1", "settled");
    await t.poll({ limit: 0 });
    await t.wait(2000);
    await t.poll({ dryRun: true });
    expect((await t.poll()).outcomes).toContain("clarified");
  });

  it.each([
    [
      "torn",
      (t) => readdirSync(t.cache.directory).map((name) => writeFileSync(join(t.cache.directory, name), "{")),
    ],
    ["from another config", (t) => Object.assign(t.cache, { key: "edited" })],
  ])("pays one full read for a cache that is %s", async (_name, spoil) => {
    const t = await quiet();
    spoil(t);
    expect((await t.poll()).reads).toContain("listTasks");
    expect((await t.poll()).reads).toEqual(["listChanges"]);
  });

  it("reads everything, and says so, when the feed fails", async () => {
    const t = await quiet();
    t.say("other-1", "settled");
    t.board.listChanges = () => Promise.reject(new BoardError("invalid", "Bad query."));
    expect((await t.poll()).outcomes).toContain("clarified");
    expect(t.events).toContainEqual({ type: "warning", message: expect.stringContaining("Bad query.") });
  });

  it("reads a small board whole, so that it misses nothing", async () => {
    const t = withFeed(3);
    await settle(t);
    t.feed.lag = () => Infinity;
    t.say("other-1", "settled");
    expect((await t.poll()).outcomes).toContain("clarified");
  });

  it("lists only the workflow's tasks while nothing changes", async () => {
    const t = withFeed(3);
    await settle(t);
    await t.wait(MINUTE);
    await t.poll();
    const listTasks = vi.spyOn(t.board, "listTasks");
    await t.poll();
    expect(listTasks.mock.calls.map(([query]) => query.columns?.length)).toEqual([3]);
  });

  it("stops in the middle of a long listing", async () => {
    const t = withFeed(0);
    const stop = new AbortController();
    const { task } = t.card(t.add({ column: "Development" }));
    let listed = 0;
    t.board.listTasks = async function* () {
      setImmediate(() => stop.abort());
      while (listed < 50_000) yield { ...task, id: `${listed++}` };
    };
    await t.poll({ signal: stop.signal });
    expect(listed).toBeLessThan(1000);
  });
});

it("a feed that drops and delays changes only delays the agents", { timeout: 3_600_000 }, async () => {
  const lags = fc.array(fc.constantFrom(0, 0, 1500, 3 * MINUTE, Infinity), { minLength: 1 });
  const pauses = fc.array(fc.constantFrom(0, 400, MINUTE, 10 * MINUTE), { minLength: 1 });
  let byFeed = 0;
  const property = fc.asyncProperty(schedule, lags, pauses, async ({ start, rounds }, lags, pauses) => {
    const t = withFeed(21, { column: "Development" });
    t.add({ id: "1", ...start });
    let changes = 0;
    t.feed.lag = () => lags[changes++ % lags.length] as number;
    for (const [round, { actions, faults }] of rounds.entries()) {
      for (const [n, name] of actions.entries()) ACTIONS[name](t, `w${round}x${n}`);
      await t.wait(pauses[round % pauses.length] as number);
      for (const fault of faults) await interruptedPass(t, fault);
      const { reads, writes } = await t.poll();
      if (writes.length > 0 && !reads.includes("listTasks")) byFeed++;
    }
    await t.wait(60 * MINUTE);
    await settle(t);

    // A reader without the feed finds nothing left to do, and no step was taken twice.
    expect(await t.pass({ cache: undefined })).toMatchObject(FREE);
    const texts = t.bodies("1").map((body) => body.replace(/ · id \w+/, ""));
    expect(texts.filter((text, at) => text.includes("joan-agents ·") && text === texts[at - 1])).toEqual([]);
  });
  await fc.assert(property, { seed: 20260103, numRuns: runs(80, 2000) });
  expect(byFeed).toBeGreaterThan(10);
});
