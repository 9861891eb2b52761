import type { Codebase } from "@joan-agents/codebase";
import type { Plan, PlanBrief, Subtask } from "@joan-agents/core";
import { coverCriteria } from "./cover.js";
import { writeProse } from "./prose.js";
import { reconcile } from "./reconcile.js";
import { revise } from "./revise.js";
import { survey } from "./survey.js";

/** Plans without a model: finds the files that a task's words point to, and turns its criteria into work on them. */
export async function outlinePlan(brief: PlanBrief, codebase: Codebase): Promise<Plan> {
  const found = await survey(brief, codebase);
  if (brief.revision) return revise(brief, brief.revision, found, codebase);

  const drafts: Subtask[] = [];
  await coverCriteria(drafts, brief, found);
  const subtasks = await reconcile(drafts, brief.criteria, codebase, found.files, () => undefined);
  return { ...writeProse(brief, found, subtasks), subtasks };
}
