import type { Plan, PlanBrief } from "@joan-agents/core";
import { withFaults } from "@joan-agents/core/testing";
import { describe, expect, it } from "vitest";
import { asked, FREE, PENDING, pending, planFor, READY, type Team, team } from "./support/team.js";

const lastBrief = (t: Team) => t.briefs.at(-1) as PlanBrief;
const criteriaOf = async (t: Team) => (await t.client.show("1"))?.plan?.document?.criteria;

describe("a Ready verdict that is submitted", () => {
  const listed = [
    "Admins can export invoices as CSV",
    "Admins can export invoices as PDF",
    "It takes at most 5 s",
  ];

  async function submit(criteria: string[], assumptions: string[] = [], comment?: string) {
    const t = team();
    t.add({ description: `Acceptance criteria:\n- ${[...listed, "The columns are TBD"].join("\n- ")}` });
    if (comment) t.say("1", comment);
    const version = (await t.client.assignment("1"))?.version ?? "";
    return t.client.submit("1", { version, method: "mcp", verdict: { ...READY, criteria, assumptions } });
  }

  it("goes back with each listed criterion that it drops", async () => {
    expect(await submit(listed.slice(0, 1), listed.slice(1))).toEqual({
      status: "faulty",
      faults: listed.slice(1).map((text) => expect.stringContaining(text)),
    });
  });

  it("pauses the task when a custom analyst drops one, and posts no criteria", async () => {
    const t = team();
    t.add({ description: `Acceptance criteria:\n- ${listed.join("\n- ")}` });
    t.minds.analyse = async () => ({ ...READY, criteria: listed.slice(0, 2) });
    expect((await t.ba()).outcomes).toEqual(["paused"]);
    expect(t.last("1")).toContain(listed[2]);
  });

  it("may reword and join them, or say that a comment withdrew one", async () => {
    const joined = ["An admin exports the invoices as CSV or PDF", "The export takes at most 5 seconds"];
    expect(await submit(joined)).toMatchObject({ status: "accepted" });
    const withdrawn = await submit(listed.slice(0, 2), [`Withdrawn: ${listed[2]}`], "Speed does not matter");
    expect(withdrawn).toMatchObject({ status: "accepted" });
  });
});

it.each(["## Akzeptanzkriterien", "**Critères d’acceptation :**", "### 受け入れ条件", "DoD:"])(
  "a revision takes the criteria under %s",
  async (heading) => {
    const t = await pending();
    t.edit("1", { description: `${heading}\n- Eine Kopfzeile` });
    await t.run();
    expect(await criteriaOf(t)).toEqual([{ id: "AC-1", text: "Eine Kopfzeile" }]);
  },
);

describe("an amendment", () => {
  const description = "Criteria:\n- Log the URL\n- Log the body\n- Log the status";
  const amendments = [
    { id: "AC-1", text: "Log the path, and never the query" },
    { id: "AC-2", text: null },
    { id: "AC-4", text: "Log the time" },
  ];
  const amended = [
    amendments[0],
    { id: "AC-3", text: "Log the status" },
    amendments[2],
  ] as PlanBrief["criteria"];
  const amend = async (brief: PlanBrief): Promise<Plan> => ({
    ...planFor({ ...brief, criteria: amended }),
    amendments,
  });

  it("is listed, and holds in later revisions until the author rewrites that criterion", async () => {
    const t = team({ linear: true });
    t.add({ description, column: "Analyse", tags: ["Ready"] });
    await t.run();
    t.minds.plan = amend;
    t.say("1", "@revise-plan never log query strings");
    await t.run();
    expect(await criteriaOf(t)).toEqual(amended);
    const list = /AC-1 is changed.*Was: Log the URL.*Now: Log the path.*AC-2 is dropped.*AC-4 is added/s;
    expect(t.last("1")).toMatch(list);

    t.minds.plan = async (brief) => planFor(brief);
    t.edit("1", { description: `For support.\n\n${description}` });
    await t.run();
    expect(await criteriaOf(t)).toEqual(amended);
    expect(t.last("1")).toMatch(list);

    t.edit("1", { description: description.replace("the URL", "the host") });
    await t.run();
    expect((await criteriaOf(t))?.[0]).toEqual({ id: "AC-1", text: "Log the host" });
  });

  it("is refused in a first plan", async () => {
    const t = team();
    t.add({ description, column: "Analyse", tags: ["Ready"] });
    t.minds.plan = amend;
    expect((await t.pass()).outcomes).toEqual(["paused"]);
    expect(t.last("1")).toContain("Only a revision may amend");
  });
});

describe("a comment that is edited after the plan", () => {
  async function answered() {
    const t = await asked({ joan: true });
    t.minds.analyse = async ({ thread }) => {
      const answer = thread.find(({ kind }) => kind === "person")?.text ?? "";
      if (answer.includes("weight")) return { ...READY, criteria: [answer] };
      return { verdict: "unclear", score: 0, questions: [{ text: "Which columns?" }] };
    };
    t.say("1", "Number and weight");
    await t.run();
    return t;
  }

  it("has the criteria agreed again and the plan revised, and voids an approval", async () => {
    const t = await answered();
    t.say("1", "@approve-plan");
    t.editComment("1", 1, () => "Number, weight and postcode");
    expect((await t.pass()).outcomes).toEqual(["clarified", "plan-revised"]);
    expect(lastBrief(t).revision?.requirementsChanged).toBe(true);
    expect(await criteriaOf(t)).toEqual([{ id: "AC-1", text: "Number, weight and postcode" }]);
    expect(t.place("1")).toEqual(PENDING);
    expect(await t.pass()).toMatchObject(FREE);
  });

  it.each([0, 1, 2])(
    "reopens the question that it no longer answers, with a fault at write %i",
    async (write) => {
      const t = await answered();
      t.editComment("1", 1, (body) => `~~${body}~~`);
      await t.run({ board: withFaults(t.board, ({ index }) => (index === write ? "after" : undefined)) });
      expect(t.place("1")).toEqual(["Analyse", "Needs-Clarification"]);
      expect(await t.pass()).toMatchObject(FREE);
    },
  );

  it("keeps the criteria from answers when the description comes to list its own", async () => {
    const t = await answered();
    t.minds.analyse = async () => ({ ...READY, criteria: ["A header row", "Number and weight"] });
    t.edit("1", { description: "Acceptance criteria:\n- A header row" });
    expect((await t.pass()).outcomes).toEqual(["clarified", "plan-revised"]);
    expect((await criteriaOf(t))?.map(({ text }) => text)).toEqual(["A header row", "Number and weight"]);
    expect(await t.pass()).toMatchObject(FREE);
  });

  it("keeps them too when the task is sent back with such a description", async () => {
    const t = await answered();
    t.say("1", "@approve-plan");
    await t.run();
    t.minds.analyse = async () => ({ ...READY, criteria: ["A header row", "Number and weight"] });
    t.edit("1", { description: `Acceptance criteria:\n- A header row\n\n${t.card("1").task.description}` });
    expect(await t.pass()).toMatchObject(FREE);
    t.say("1", "@revise-plan see the description");
    await t.run();
    await t.run();
    expect((await criteriaOf(t))?.map(({ text }) => text)).toEqual(["A header row", "Number and weight"]);
    expect(lastBrief(t).revision?.feedback.at(-1)?.text).toBe("@revise-plan see the description");
    expect(t.place("1")).toEqual(PENDING);
  });

  it("counts towards the cap on revisions", async () => {
    const t = await answered();
    for (let edit = 1; edit <= 6; edit++) {
      t.editComment("1", 1, () => `Number, weight and ${edit} more`);
      expect((await t.pass()).outcomes.at(-1)).toBe(edit < 6 ? "plan-revised" : "paused");
    }
  });

  it("is feedback again, if it was feedback", async () => {
    const t = await pending();
    t.say("1", "@revise-plan use tabs");
    await t.run();
    t.editComment("1", 2, () => "@revise-plan use commas");
    expect((await t.pass()).outcomes).toEqual(["plan-revised"]);
    expect(lastBrief(t).revision?.feedback).toMatchObject([{ text: "@revise-plan use commas" }]);
  });

  it("changes nothing when only its white space differs", async () => {
    const t = await answered();
    t.editComment("1", 1, (body) => `${body}  \r\n`);
    expect(await t.pass()).toMatchObject(FREE);
  });
});

it("a tick stays with its work when the task is planned again, and not with its id", async () => {
  const t = await pending();
  t.say("1", "@approve-plan");
  await t.run();
  const description = t.card("1").task.description.replaceAll("[ ]", "[x]");
  t.edit("1", { description, column: "Analyse", tags: ["Ready"] });
  t.minds.plan = async (brief) => {
    const plan = planFor(brief);
    const [write, test] = plan.subtasks as [Plan["subtasks"][0], Plan["subtasks"][0]];
    const subtasks = [
      { ...write, text: "Add a queue" },
      { ...write, id: "DEV-2" },
      { ...test, dependsOn: ["DEV-2"] },
    ];
    return { ...plan, subtasks };
  };
  await t.run();
  t.say("1", "@approve-plan");
  await t.run();
  expect(t.card("1").task.description.match(/\[.\] \w+-\d/g)).toEqual([
    "[ ] DEV-1",
    "[x] DEV-2",
    "[x] TEST-1",
  ]);
});

it("no line of a plan can be a quick action", async () => {
  const t = team({ documents: "none" });
  t.add();
  t.minds.plan = async (brief) => ({ ...planFor(brief), overview: "/close", notes: "Then:\n/assign me" });
  await t.run();
  expect(t.last("1")).toContain("\\/assign me");
  expect(t.last("1")).not.toMatch(/^\//m);
});

it.each([
  ["The export has at most 900 rows in each file", "paused"],
  ["Each file of the export has at most 500 rows", "ready"],
])("an analyst may reword a criterion, but not change its number: %s", async (criterion, outcome) => {
  const t = team();
  t.add({ description: "Acceptance criteria:\n- The export has at most 500 rows in each file" });
  t.minds.analyse = async () => ({ ...READY, criteria: [criterion] });
  expect(await t.ba()).toMatchObject({ outcomes: [outcome] });
});
