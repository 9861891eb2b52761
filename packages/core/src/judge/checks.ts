import type * as z from "zod";
import type { PlanBrief, Repository } from "../contracts/agent.js";
import { type Verdict, verdictSchema } from "../contracts/verdict.js";
import { findPlanFaults } from "../plan/faults.js";
import { type Plan, planSchema } from "../plan/schema.js";

/** An agent's result is outside data, whoever wrote the agent, so it is either valid or has faults. */
export type Checked<T> = { value: T; faults?: undefined } | { value?: undefined; faults: string[] };

function checkShape<T>(schema: z.ZodType<T>, candidate: unknown): Checked<T> {
  const { data, error } = schema.safeParse(candidate);
  if (!error) return { value: data };
  return { faults: error.issues.map(({ path, message }) => `${path.join(".") || "The result"}: ${message}`) };
}

export function checkVerdict(candidate: unknown): Checked<Verdict> {
  return checkShape(verdictSchema, candidate);
}

export async function checkPlan(
  candidate: unknown,
  { criteria, revision }: PlanBrief,
  repository: Repository,
): Promise<Checked<Plan>> {
  const shaped = checkShape(planSchema, candidate);
  const faults = shaped.value
    ? await findPlanFaults(shaped.value, criteria, repository, { isRevision: Boolean(revision) })
    : [];
  return faults.length > 0 ? { faults } : shaped;
}
