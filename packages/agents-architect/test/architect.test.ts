import { architect } from "@joan-agents/agents-architect";
import { createMeter, type PlanBrief, TaskError } from "@joan-agents/core";
import { probeModel, type ScriptedReply, scripted } from "@joan-agents/llm";
import { expect, test } from "vitest";
import { finish, repository, round, step, told } from "./support/loop.js";

const brief: PlanBrief = {
  task: { id: "1", key: "T-1", title: "Export invoices", description: "As CSV, with totalOf." },
  thread: [{ kind: "person", author: "ana", trusted: true, text: "Use semicolons." }],
  criteria: [{ id: "AC-1", text: "One row for each invoice" }],
  assumptions: ["The encoding is UTF-8"],
};

const subtask = (id: string, more: object = {}) => ({
  id,
  text: `Do ${id}`,
  dependsOn: [],
  files: [],
  covers: ["AC-1"],
  ...more,
});
const planOf = (...subtasks: object[]) => ({
  overview: "O.",
  analysis: "A.",
  subtasks,
  notes: "N.",
  changes: null,
});
const sound = planOf(
  subtask("DEV-1", { files: [{ path: "src/invoice.ts", action: "change" }] }),
  subtask("TEST-1"),
);

async function planWith(replies: ScriptedReply[], given = brief, contextTokens?: number) {
  const model = scripted(replies, { contextTokens });
  const planner = architect({ ...(await repository()), model });
  const context = { meter: createMeter({ account: "test" }) };
  return { model, planner, plan: await planner.plan(given, context).catch((error) => error) };
}

test("without a model it plans by rules", async () => {
  const planner = architect(await repository());
  const plan = await planner.plan(brief, { meter: createMeter({ account: "test" }) });
  expect(planner.method).toBe("rules");
  expect(JSON.stringify(plan)).toContain("src/invoice.ts");
});

test("the model sees the task, the thread and the criteria, and is offered no tool that writes", async () => {
  const { model, planner, plan } = await planWith([
    round(step("a", "grep", { pattern: "Invoice" })),
    finish(sound),
  ]);
  expect([plan, planner.method]).toEqual([sound, "scripted"]);
  expect(told(model.calls[0])).toMatch(/Export invoices.*semicolons.*AC-1: One row.*UTF-8/s);
  expect(JSON.stringify(model.calls[0])).not.toMatch(/write_file|update_file/);
});

test("a cycle, a missing dependency and a doubled id are named in one repair request", async () => {
  const invalid = planOf(
    subtask("DEV-1", { dependsOn: ["DEV-2"] }),
    subtask("DEV-2", { dependsOn: ["DEV-1"] }),
    subtask("DEV-3"),
    subtask("DEV-3"),
    subtask("TEST-1", { dependsOn: ["DEV-9"] }),
  );
  const { model, plan } = await planWith([finish(invalid), finish(sound)]);
  expect(plan).toEqual(sound);
  for (const error of [/DEV-1.*DEV-2/, /DEV-9/, /DEV-3/]) expect(told(model.calls[1])).toMatch(error);
});

test("wrong paths are refused with the nearest real one, and the model may look before it repairs", async () => {
  const files = [
    { path: "src/auth/index.ts", action: "change" },
    { path: "README.md", action: "create" },
  ];
  const { model, plan } = await planWith([
    finish(planOf(subtask("DEV-1", { files }), subtask("TEST-1"))),
    round(step("a", "list_files", { path: "src" })),
    finish(sound),
  ]);
  expect(plan).toEqual(sound);
  expect(told(model.calls[1])).toMatch(/src\/auth\/index\.ts.*src\/auth\.ts/);
  expect(told(model.calls[1])).toContain("README.md");
});

test("after two repairs a bad plan is left to the runner's checks", async () => {
  const invalid = planOf(subtask("TEST-1"));
  const { model, plan } = await planWith(Array(9).fill(finish(invalid)));
  expect(plan).toEqual(invalid);
  expect(model.calls).toHaveLength(3);
});

test("no plan at all fails the task, and no outline takes its place", async () => {
  expect((await planWith([round(), round()])).plan).toBeInstanceOf(TaskError);
});

const revision = {
  markdown: "# Implementation Plan: the first try",
  feedback: [{ kind: "person" as const, author: "bo", trusted: true, text: "@revise-plan Stream the rows." }],
  requirementsChanged: true,
};

test("a revision sees the earlier plan and the feedback, and must say what changed", async () => {
  const revised = { ...sound, changes: "Rows are streamed." };
  const { model, plan } = await planWith([finish(sound), finish(revised)], { ...brief, revision });
  expect(told(model.calls[0])).toMatch(/has changed.*the first try.*Stream the rows/s);
  expect(told(model.calls[1])).toContain('"changes"');
  expect(plan).toEqual(revised);
});

test("a task of nearly a megabyte is fitted, visibly, to the smallest context", async () => {
  const long = "word ".repeat(50_000);
  const huge = {
    ...brief,
    task: { ...brief.task, description: long },
    thread: [{ ...brief.thread[0], text: long }],
    revision: { ...revision, markdown: long },
  };
  const { model, plan } = await planWith([finish({ ...sound, changes: "All." })], huge, 8192);
  expect(plan.changes).toBe("All.");
  expect(told(model.calls[0])).toContain("left out");
});

test("it can recommend in place of a plan, unless its context is too small for that", async () => {
  const done = { questions: null, subtasks: null, recommendation: { kind: "done", reason: "It is there." } };
  const model = scripted([finish(done)]);
  const { codebase } = await repository();
  const context = { meter: createMeter({ account: "test" }) };
  expect(await architect({ codebase, model }).planOrAsk?.(brief, context)).toMatchObject({
    recommendation: { kind: "done" },
  });
  expect(architect({ codebase, model: { ...model, contextTokens: 9000 } }).planOrAsk).toBeUndefined();
});

test("the schema stays far below the sizes that Claude refuses, and the probe sends the same one", async () => {
  const { codebase } = await repository();
  const [model, probed] = [scripted([finish(sound)]), scripted([finish(sound)])];
  await architect({ codebase, model }).planOrAsk?.(brief, {
    meter: createMeter({ account: "test" }),
    board: { lookup: {} },
  });
  await probeModel({ model: probed, agent: (model) => architect({ codebase, model }) });
  expect(JSON.stringify(model.calls[0].jsonSchema).length).toBeLessThan(4600);
  expect(probed.calls[0].jsonSchema).toEqual(model.calls[0].jsonSchema);
});

test.each([
  "Build docs/export spec.md, as `docs/export spec.md` says.",
  "See [the spec](https://git.example.com/shop/app/blob/release/2.0/docs/export%20spec.md#columns).",
  "詳細はdocs/export spec.mdを参照してください。",
  "See “docs\\export spec.md”—it has the rules.",
  "It is all in https://git.example.com/shop/app/src/branch/main/docs/export%20spec.md.",
])("the first message holds the whole of a file that the task names: %s", async (description) => {
  const spec = Array.from({ length: 300 }, (_, at) => `Rule ${at + 1} applies.`).join("\n");
  const { codebase } = await repository({ "docs/export spec.md": spec });
  const model = scripted([finish(sound)]);
  const task = { ...brief.task, description };
  await architect({ codebase, model }).plan({ ...brief, task }, { meter: createMeter({ account: "test" }) });
  expect(told(model.calls[0])).toMatch(/lines 1-300 of 300\n1\tRule 1 .*\n300\tRule 300 /s);
});

test("the first message shows no generated copy, and no hidden file that the task names", async () => {
  const { codebase } = await repository({
    "dist/invoice.js": "export function totalOf() { return 'built copy'; }\n",
    "config/.env": "PIN=hidden-1\n",
  });
  const model = scripted([finish(sound)]);
  const task = { ...brief.task, description: "totalOf is wrong in dist/invoice.js. See config/.env." };
  await architect({ codebase, model }).plan({ ...brief, task }, { meter: createMeter({ account: "test" }) });
  expect(told(model.calls[0])).toContain("4\texport function totalOf");
  expect(told(model.calls[0])).not.toMatch(/built copy|hidden-1/);
});

test("a false path in a plan's prose or in an answer goes back for repair", async () => {
  const model = scripted(
    [
      { ...sound, analysis: "See `src/money.ts`." },
      sound,
      "See `src/tax.ts:3`.",
      "See `src/invoice.ts:3`.",
    ].map(finish),
  );
  const planner = architect({ ...(await repository()), model });
  const context = { meter: createMeter({ account: "test" }) };
  expect(await planner.planOrAsk?.(brief, context)).toEqual(sound);
  expect(await planner.explain?.({ ...brief, plan: "DEV-1", question: "Why?" }, context)).toBe(
    "See `src/invoice.ts:3`.",
  );
  expect([told(model.calls[1]), told(model.calls[3])].join()).toMatch(/src\/money\.ts.*src\/tax\.ts/s);
});

test("the model sees the open plans that change a file which the task is likely to change", async () => {
  const openPlans = [
    { id: "2", key: "T-2", title: "Round the totals", files: ["docs/rounding.md", "src/invoice.ts"] },
    { id: "3", key: "T-3", title: "Add a logo", files: ["assets/logo.svg"] },
  ];
  const { model } = await planWith([finish(sound)], { ...brief, openPlans });
  const prompt = JSON.stringify(model.calls[0]);
  expect(prompt).toContain("T-2 (Round the totals): src/invoice.ts");
  expect(prompt).not.toContain("Add a logo");
});
