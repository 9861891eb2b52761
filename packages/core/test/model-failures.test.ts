import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ModelError } from "@joan-agents/core";
import { afterAll, describe, expect, it } from "vitest";
import { FREE, READY, team } from "./support/team.js";

const root = mkdtempSync(join(tmpdir(), "failures-"));
afterAll(() => rmSync(root, { recursive: true }));

const TIME_OUT = new ModelError("unavailable", "No reply from private.example.", { reason: "time-out" });
const BLOCKED = new ModelError("forbidden", "Blocked by private.example.", { reason: "blocked" });
const CRASH = new ModelError("unavailable", "500 from private.example.");
const CUT = new ModelError("invalid", "Set OLLAMA_CONTEXT_LENGTH.", { reason: "cut-prompt" });

/** The tasks titled Bad meet the error. Each pass is a new process with the same state folder. */
function board(titles: string[], error: ModelError) {
  const t = team();
  Object.assign(t.options, { cache: { directory: mkdtempSync(join(root, "state-")) }, concurrency: 1 });
  for (const title of titles) t.add({ title });
  t.minds.analyse = async ({ task }) => (task.title === "Bad" ? Promise.reject(error) : READY);
  return t;
}
const bad = (count: number) => Array<string>(count).fill("Bad");

describe("a task that the model fails on", () => {
  it.each([TIME_OUT, BLOCKED])("holds up no others, and is paused at its third try: %s", async (error) => {
    const t = board([...bad(7), "Good", "Bad"], error);
    const { summary } = await t.ba();
    expect(summary).toMatchObject({ ok: false, ba: { ready: 1, failed: 8, paused: 0 } });
    expect(summary.outage).toBeUndefined();
    expect((await t.ba()).summary.ba).toMatchObject({ failed: 8 });
    expect((await t.ba()).summary.ba).toMatchObject({ paused: 8 });
    expect(t.bodies("1")).toEqual([expect.not.stringContaining("private.example")]);
    expect(await t.ba()).toMatchObject(FREE);
  });

  it("holds up no others, and is paused in the end, when it looks like an outage", async () => {
    const t = board([...bad(5), "Good"], CRASH);
    expect((await t.ba()).summary.ba).toMatchObject({ failed: 5, ready: 1 });
    for (let run = 0; run < 4; run++) await t.ba();
    expect(t.place("5")).toContain("Agents-Paused");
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
    const t = board(["Bad"], TIME_OUT);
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
      t.minds.analyse = () => Promise.reject(error);
      for (let run = 0; run < 12; run++) {
        const { summary, writes, calls } = await t.ba();
        expect([summary.outage?.message, writes]).toEqual([error.message, []]);
        expect(calls).toBeLessThanOrEqual(error === noCredit ? 1 : 6);
      }
      t.minds.analyse = async () => READY;
      expect((await t.ba()).summary.ba).toMatchObject({ ready: 12 });
    },
  );

  it.each([BLOCKED, CUT])("ends the run when its set-up is at fault: %s", async (error) => {
    const t = board(bad(9), error);
    t.minds.analyse = () => Promise.reject(error);
    await expect(t.ba()).rejects.toThrow(`${error.message} This happened for each of T-1, T-2, T-3.`);
    expect(t.log.writes).toEqual([]);
  });
});
