import * as z from "zod";
import type { PlanBrief, Repository } from "../contracts/agent.js";
import { type Pushback, pushbackSchema, type Verdict, verdictSchema } from "../contracts/verdict.js";
import { findPlanFaults } from "../plan/faults.js";
import { type Plan, planSchema } from "../plan/schema.js";
import type { Checked } from "./checked.js";
import { checkRecommendation, type Grounds } from "./recommendation.js";

function checkShape<T>(schema: z.ZodType<T>, candidate: unknown): Checked<T> {
  const { data, error } = schema.safeParse(candidate);
  if (!error) return { value: data };
  return { faults: error.issues.map(({ path, message }) => `${path.join(".") || "The result"}: ${message}`) };
}

export async function checkVerdict(candidate: unknown, grounds: Grounds): Promise<Checked<Verdict>> {
  const shaped = checkShape(verdictSchema, candidate);
  return shaped.value?.verdict === "unclear" ? checkRecommendation(shaped.value, grounds) : shaped;
}

export async function checkPushback(candidate: unknown, grounds: Grounds): Promise<Checked<Pushback>> {
  const shaped = checkShape(pushbackSchema, candidate);
  return shaped.value ? checkRecommendation(shaped.value, grounds) : shaped;
}

export function checkAnswer(candidate: unknown): Checked<string> {
  return checkShape(z.string().trim().min(1).max(20_000), candidate);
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
