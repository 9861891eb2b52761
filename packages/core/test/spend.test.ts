import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  createMeter,
  diagnose,
  InputError,
  type JobContext,
  type ModelCall,
  openJournal,
} from "@joan-agents/core";
import { afterAll, describe, expect, it } from "vitest";
import { pending, READY, type Team, team } from "./support/team.js";

const folder = mkdtempSync(join(tmpdir(), "journal-"));
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;
const newPath = () => join(folder, `${files++}.jsonl`);

const PRICED = { id: "priced", price: { input: 1, output: 5, cacheRead: 0.1 } };
const HALF_A_DOLLAR = { inputTokens: 500_000, outputTokens: 0 };
const CALL: ModelCall = {
  at: "2026-01-01T10:00:00.000Z",
  model: "m",
  account: "1",
  inputTokens: 1,
  outputTokens: 2,
  costUsd: 0.25,
  failed: false,
};

async function call(t: Team, { meter }: JobContext, model: { id: string } = PRICED) {
  await meter.authorize(model, HALF_A_DOLLAR);
  await t.clock.sleep(1);
  await meter.record(model, HALF_A_DOLLAR);
}

describe("budgets", () => {
  it("count the cost that a model reports, in this process and the next", async () => {
    const options = { account: "a", budget: { perTaskUsd: 1 }, ledger: openJournal(newPath()) };
    const [meter, model] = [createMeter(options), { id: "reporting" }];
    const usage = { inputTokens: 10, outputTokens: 10 };
    await meter.record(model, { ...usage, costUsd: 0.6 });
    expect(meter.spend()).toMatchObject({ costUsd: 0.6, unpricedTokens: 0 });
    await expect(meter.authorize(model, usage)).rejects.toThrow("budget.perTaskUsd");

    await meter.record(model, { ...usage, costUsd: 0.6 });
    await expect(createMeter(options).authorize({ id: "reporting" }, usage)).rejects.toThrow("$1.2 spent");
  });

  it("price cached input, and count failed calls", async () => {
    const meter = createMeter({ account: "a" });
    await meter.record(
      PRICED,
      { inputTokens: 2e6, cacheReadTokens: 1e6, outputTokens: 1e5 },
      { failed: true },
    );
    expect(meter.spend().costUsd).toBeCloseTo(1.6);
  });

  it("pause a task that never ends once, across restarts, and grant a fresh try on resuming", async () => {
    const t = team();
    t.add();
    t.add({ title: "Cheap" });
    const path = newPath();
    t.minds.analyse = async ({ task }, context) => {
      while (task.id === "1") await call(t, context);
      return READY;
    };
    for (let restart = 0; restart < 3; restart++) await t.ba({ ledger: openJournal(path) });
    expect(t.bodies("1")).toEqual([expect.stringContaining("budget of $2 (budget.perTaskUsd)")]);
    expect(t.place("2")).toEqual(["Analyse", "Ready"]);

    t.untag("1", "Agents-Paused");
    expect((await t.ba({ ledger: openJournal(path) })).summary.spend).toMatchObject({ calls: 4, costUsd: 2 });
  });

  it("hold the day's cap under concurrency, pause nothing, and let approvals through", async () => {
    const t = await pending();
    t.clock.advance(86_400_000 - (t.clock.now() % 86_400_000));
    t.say("1", "@approve-plan");
    for (let n = 0; n < 12; n++) t.add();
    t.minds.analyse = async (_brief, context) => call(t, context).then(() => READY);
    const path = newPath();
    const run = () => t.pass({ ledger: openJournal(path), budget: { perDayUsd: 1.5 }, concurrency: 8 });

    const { summary } = await run();
    expect(summary).toMatchObject({
      ok: false,
      spend: { costUsd: 1.5 },
      ba: { ready: 3, paused: 0 },
      architect: { plansApproved: 1 },
    });
    expect(summary.outage?.message).toContain("budget.perDayUsd");
    expect((await run()).summary.spend.calls).toBe(0);
    t.clock.advance(86_400_000);
    expect((await run()).summary.spend.calls).toBe(3);
  });

  it("cap a model that has no price in tokens, with one warning", async () => {
    const t = team();
    t.add();
    t.minds.analyse = async (_brief, context) => {
      for (;;) await call(t, context, { id: "local" });
    };
    expect((await t.ba()).summary.spend).toMatchObject({ calls: 2, costUsd: 0, unpricedTokens: 1_000_000 });
    expect(t.last("1")).toContain("budget.perTaskTokens");
    expect(t.events.filter(({ type }) => type === "warning")).toHaveLength(1);
  });
});

describe("the journal", () => {
  it("sees what another process records", async () => {
    const path = newPath();
    const [mine, theirs] = [openJournal(path), openJournal(path)];
    expect((await mine.spentOn("2026-01-01")).calls).toBe(0);
    await theirs.record(CALL);
    await mine.record({ ...CALL, at: "2026-01-02T00:00:00.000Z" });
    expect([(await mine.spentOn("2026-01-01")).costUsd, (await mine.spentBy("1")).costUsd]).toEqual([
      0.25, 0.5,
    ]);
  });

  it("notes steps, and not tasks that only wait", async () => {
    const path = newPath();
    const t = team();
    t.add({ description: "TBD" });
    for (const _pass of [1, 2]) await t.run({ onEvent: openJournal(path).append });
    expect(
      readFileSync(path, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject([{ v: 1, type: "step", agent: "ba", id: "1", outcome: "needs-clarification" }]);
  });

  it("loses only a torn line, or one that is damaged", async () => {
    const path = newPath();
    await openJournal(path).record(CALL);
    appendFileSync(path, `${"\0".repeat(3_000_000)}\n{"v":1,"type":"model-call","at":"2026-01-01T1`);
    const journal = openJournal(path);
    expect((await journal.spentBy("1")).calls).toBe(1);
    await journal.record(CALL);
    expect((await journal.spentBy("1")).calls).toBe(2);
  });

  it("refuses to guess at a newer release's", async () => {
    const path = newPath();
    writeFileSync(path, '{"v":2,"type":"other"}\n');
    await expect(openJournal(path).spentOn("2026-01-01")).rejects.toThrow(/newer release/);
  });

  it("ends the run before a model is called when it cannot be written, and fails the doctor's check", async () => {
    const notAFolder = newPath();
    writeFileSync(notAFolder, "");
    const ledger = openJournal(join(notAFolder, "j"));
    const t = team();
    t.add();
    let calls = 0;
    t.minds.analyse = async (_brief, { meter }) => {
      await meter.authorize(PRICED, HALF_A_DOLLAR);
      calls++;
      return READY;
    };
    await expect(t.run({ ledger })).rejects.toThrow(InputError);
    expect(calls).toBe(0);
    expect((await diagnose({ ledger })).checks).toMatchObject([
      { level: "error", message: expect.stringContaining("Cannot use the journal") },
    ]);
  });
});
