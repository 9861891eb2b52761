import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { architect } from "@joan-agents/agents-architect";
import { openCodebase } from "@joan-agents/codebase";
import { createMeter, findPlanFaults, type Plan, type PlanBrief } from "@joan-agents/core";
import { planSchema } from "@joan-agents/core/internal";
import { expect, onTestFinished } from "vitest";

export const SHOP = {
  "package.json": '{ "scripts": { "test": "vitest" } }',
  "CONTRIBUTING.md": "Use tabs.",
  "src/invoice.ts":
    "export class Invoice {\n  totalDue(): number {\n    return this.lines.sum() - this.discount;\n  }\n}\n",
  "src/mailer.ts": "export function sendReminder(address: string) {\n  smtp.send(address, reminder);\n}\n",
  "src/login.ts": "export function checkPassword(password: string) {}\n",
  "test/invoice.test.ts": "new Invoice().totalDue();\n",
};

export const said = (text: string, trusted = true) =>
  ({ kind: "person", author: "Ada", trusted, text }) as const;

export function briefFor(title: string, criteria: string[] = [], description = ""): PlanBrief {
  return {
    task: { id: "1", key: "T-1", title, description },
    thread: [],
    criteria: criteria.map((text, index) => ({ id: `AC-${index + 1}`, text })),
    assumptions: [],
  };
}

export const textsOf = (plan: Plan) => plan.subtasks.map(({ id, text }) => `${id}: ${text}`);

export const filesOf = (plan: Plan, phase: string) =>
  plan.subtasks
    .filter(({ id }) => id.startsWith(phase))
    .flatMap(({ files }) => files.map(({ action, path }) => `${action} ${path}`));

/** A planner on a temporary repository. Every plan that it returns has passed the checks that any plan must. */
export async function outliner(files: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), "outline-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const codebase = await openCodebase({ root, cacheDirectory: false });

  async function plan(brief: PlanBrief) {
    const result = await architect({ codebase }).plan(brief, { meter: createMeter({ account: "test" }) });
    expect(await findPlanFaults(planSchema.parse(result), brief.criteria, codebase)).toEqual([]);
    return result;
  }

  /** Revises `earlier`, which was made for `brief`. The requirements have changed when `next` is given. */
  function revise(earlier: Plan, brief: PlanBrief, feedback: string[], next = brief) {
    const document = { ...earlier, title: brief.task.title, criteria: brief.criteria, branch: "feature/x" };
    const revision = { markdown: "", plan: document, requirementsChanged: next !== brief };
    return plan({ ...next, revision: { ...revision, feedback: feedback.map((text) => said(text)) } });
  }
  return { root, plan, revise };
}
