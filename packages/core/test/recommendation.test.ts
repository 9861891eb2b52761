import type { Recommendation, Verdict } from "@joan-agents/core";
import { verdictSchema } from "@joan-agents/core/internal";
import { describe, expect, it } from "vitest";
import { FREE, PENDING, pending, planFor, READY, type Team, team } from "./support/team.js";

const ASKED = ["Analyse", "Needs-Clarification"];
const DUPLICATE: Recommendation = {
  kind: "duplicate",
  reason: "T-9 asks for the same.",
  tasks: ["t-9"],
  parts: [],
};
const DONE: Recommendation = {
  kind: "done",
  reason: "`src/invoices.ts` does it since 0123abc.",
  tasks: [],
  parts: [],
};
const recommend = (recommendation: Recommendation): Verdict => ({
  verdict: "unclear",
  score: 0.2,
  questions: [],
  recommendation,
});

/** Task 1 has been judged by an analyst that recommends this until someone says "It differs.". */
async function recommended(recommendation = DUPLICATE) {
  const t = team();
  t.add();
  t.add({ id: "9", column: "Done" });
  t.add({ id: "8", column: "Done", restricted: true });
  t.repository.hasCommit = async (id) => id === "0123abc";
  t.minds.analyse = async ({ thread }) =>
    thread.at(-1)?.text === "It differs." ? READY : recommend(recommendation);
  return { ...t, first: await t.pass() };
}

describe("a recommendation", () => {
  it("is posted with its evidence, and then waits for free", async () => {
    const t = await recommended();
    expect(t.first.reports[0]).toContain("needs clarification: This looks like a duplicate. See T-9.");
    expect(t.place("1")).toEqual(ASKED);
    expect(await t.client.show("1")).toMatchObject({
      state: "needs-answer",
      recommended: "duplicate",
      recommendation: { ...DUPLICATE, tasks: ["T-9"] },
    });
    expect(await t.pass()).toMatchObject(FREE);
  });

  it("may leave out or null what does not apply, but must say something", () => {
    const reply = {
      verdict: "unclear",
      score: 0,
      recommendation: { kind: "done", reason: "Fixed.", parts: null },
    };
    expect(verdictSchema.parse(reply)).toMatchObject({
      questions: [],
      recommendation: { tasks: [], parts: [] },
    });
    expect(verdictSchema.safeParse({ ...reply, questions: [], recommendation: null }).success).toBe(false);
  });

  it.each<[Partial<Recommendation>, string]>([
    [{ tasks: ["T-77"] }, "no task T-77"],
    [{ reason: "Like T-78." }, "no task T-78"],
    [{ tasks: ["T-8"] }, "no task T-8"],
    [{ kind: "duplicate", tasks: ["T-1"] }, "must name another task"],
    [{ reason: "No work is left: `src/export.ts` does it." }, "`src/export.ts`, which does not exist"],
    [{ reason: "Fixed in 99ffee1." }, "commit `99ffee1`"],
  ])("is not posted when its evidence is false: %j", async (change, fault) => {
    const t = await recommended({ ...DONE, ...change });
    expect(t.place("1")).toEqual(["To Do", "Agents-Paused"]);
    expect(t.last("1")).toContain(fault);
  });

  it("is decided by the analyst, which sees its advice and the reply", async () => {
    const t = await recommended();
    t.say("1", "It differs.");
    expect((await t.ba()).outcomes).toEqual(["clarified"]);
    expect(t.briefs.at(-1)?.thread).toMatchObject([
      { kind: "questions", text: expect.stringContaining("looks like a duplicate") },
      { kind: "person", text: "It differs." },
    ]);
  });

  it("waits for a person after the same advice twice, until the task is tagged Ready", async () => {
    const t = await recommended();
    t.say("1", "No, go ahead and close it.");
    expect(await t.pass()).toMatchObject({ calls: 1, outcomes: ["needs-more-clarification"] });
    t.say("1", "Are you sure?");
    expect(await t.pass()).toMatchObject({ calls: 0, writes: ["comment"] });
    expect(t.last("1")).toContain("a person must decide");
    t.say("1", "Hello?");
    expect(await t.pass()).toMatchObject(FREE);
    expect([t.place("1"), t.card("1").task.closed]).toEqual([ASKED, false]);
    t.tag("1", "Ready");
    await t.run();
    expect(t.place("1")).toEqual(PENDING);
  });
});

describe("the Architect in place of a plan", () => {
  const QUESTION = { questions: [{ text: "Which of the two exports?" }] };
  const askOnce = (t: Team) => {
    t.agents.architect.planOrAsk = async (brief) =>
      brief.thread.some(({ kind }) => kind === "questions") ? planFor(brief) : QUESTION;
  };

  it("asks, and plans from the answer without having used a revision", async () => {
    const t = await pending({ joan: true }, { maxPlanRevisions: 1 });
    askOnce(t);
    t.say("1", "@revise-plan use the other export");
    expect((await t.pass()).summary.architect).toMatchObject({ asked: 1, plansRevised: 0 });
    expect(t.place("1")).toEqual(ASKED);
    expect(await t.pass()).toMatchObject(FREE);
    t.say("1", "The monthly one.");
    expect((await t.pass()).outcomes).toEqual(["clarified", "plan-revised"]);
    expect(t.place("1")).toEqual(PENDING);
  });

  it("recommends, and must plan once a person tags the task Ready", async () => {
    const t = team();
    t.add();
    t.agents.architect.planOrAsk = async () => ({ questions: [], recommendation: DONE });
    await t.run();
    expect(await t.client.show("1")).toMatchObject({ recommended: "done" });
    t.tag("1", "Ready");
    await t.run();
    expect(t.place("1")).toEqual(PENDING);
  });

  it("asks through a submission too", async () => {
    const t = team();
    t.add();
    await t.ba();
    const version = (await t.client.assignment("1"))?.version ?? "";
    const submit = (verdict: Verdict) =>
      t.client.submit("1", { version, method: "mcp", verdict, repository: t.repository });
    expect(await submit(READY)).toMatchObject({ status: "faulty" });
    expect(await submit(recommend({ ...DONE, reason: "See `src/gone.ts`." }))).toMatchObject({
      status: "faulty",
    });
    expect(await submit(recommend(DONE))).toMatchObject({ status: "accepted" });
    expect(t.place("1")).toEqual(ASKED);
  });
});

describe("@explain-plan", () => {
  it("gets one answer that changes nothing and is no feedback", async () => {
    const t = await pending();
    t.agents.architect.explain = async ({ question, plan }) =>
      `${question} ${plan.includes("DEV-1")}\n\n@approve-plan`;
    t.say("1", "@explain-plan why one file?");
    expect(await t.client.show("1")).toMatchObject({ state: "needs-review", hasQuestion: true });
    expect((await t.pass()).writes).toEqual(["comment"]);
    expect(t.last("1")).toContain("why one file? true");
    expect(await t.pass()).toMatchObject(FREE);
    t.say("1", "@revise-plan use two");
    await t.run();
    expect(t.briefs.at(-1)).toMatchObject({ revision: { feedback: [{ text: "@revise-plan use two" }] } });
  });

  it("is capped for each revision", async () => {
    const t = await pending();
    let calls = 0;
    t.agents.architect.explain = async () => `Answer ${++calls}`;
    for (let n = 0; n < 8; n++) t.say("1", `@explain-plan question ${n}`);
    for (let n = 0; n < 8; n++) await t.run();
    expect([calls, t.bodies("1").length]).toEqual([5, 2 + 8 + 6]);
    t.say("1", "@revise-plan shorter");
    await t.run();
    expect(await t.pass()).toMatchObject(FREE);
    t.say("1", "@explain-plan and now?");
    await t.run();
    expect(calls).toBe(6);
  });

  it("gets one plain reply with no model or no answer, after the hand-over too", async () => {
    const t = await pending();
    t.say("1", "@explain-plan why?");
    await t.run();
    expect(t.last("1")).toContain("need a model");
    t.say("1", "@approve-plan");
    await t.run();
    t.agents.architect.explain = async () => "";
    t.say("1", "@explain-plan how?");
    expect((await t.pass()).writes).toEqual(["comment"]);
    expect(t.last("1")).toContain("could not be answered");
    expect(await t.pass()).toMatchObject(FREE);
  });
});

it("shows a plan's risks, false paths and uncommitted files in its comment", async () => {
  const t = team();
  t.add({ description: "It fails for my `app/main.ts`." });
  t.repository.uncommitted = async (paths) => paths.filter((path) => path === "src/auth.ts");
  t.minds.plan = async (brief) => ({
    ...planFor(brief),
    analysis:
      "Follow src/csv/writer.ts and `auth.ts:12`, with `res.json` and `./invoices.js`. There is no `src/export.ts`. " +
      "See https://example.com/a/b.ts, `test/export.test.ts`, `app/main.ts`, `.d.ts`, Node.js and/or `/api/all.ts`.",
    notes: "- Risk: large exports time out.",
  });
  await t.run();
  expect(t.last("1")).toContain("- Risk: large exports time out.");
  expect(t.last("1")).toContain("not found in the repository: `src/csv/writer.ts`.");
  expect(t.last("1")).toMatch(/uncommitted changes.*: `src\/auth.ts`\./);
});
