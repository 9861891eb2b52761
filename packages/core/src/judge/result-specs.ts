// The schema and the check for each kind of result. They are the same for a model, an MCP client and a custom agent.
import * as z from "zod";
import { findEvidenceErrors } from "../build/compare.js";
import type { Brief, ExplainBrief, PlanBrief, Repository } from "../contracts/agent.js";
import { type Pushback, pushbackSchema, type Verdict, verdictSchema } from "../contracts/verdict.js";
import { type Findings, findingsSchema, type VerifyBrief } from "../contracts/verifier.js";
import { findProseErrors } from "../plan/caveats.js";
import { findCitationErrors } from "../plan/citations.js";
import { findPlanFaults } from "../plan/errors.js";
import { type Plan, planSchema } from "../plan/schema.js";
import { findDroppedCriteria } from "./dropped-criteria.js";
import { checkRecommendation, type Sources } from "./recommendation.js";

/**
 * What a check found, in sentences that say what to fix. A model or an MCP client is asked to fix both kinds. A result
 * with `errors` is never posted. One with only `warnings` is posted if its agent returns it all the same.
 */
interface Checked<T> {
  /** The result as it is to be posted. */
  value: T;
  errors?: string[];
  warnings?: string[];
}

/** What one job must return. */
export interface ResultSpec<T> {
  /** What messages call the result, such as "plan". */
  name: string;
  schema: z.ZodType<T>;
  /** The schema that a model is shown, when `schema` cannot be written as a JSON Schema. */
  offer?: z.ZodType;
  check(result: T): Promise<Checked<T>>;
}

/** Validates and checks a result. It is outside data, whoever produced it. There is no `value` if there are errors. */
export async function checkResult<T>(
  spec: ResultSpec<T>,
  candidate: unknown,
): Promise<{ value?: T; errors: string[]; warnings: string[] }> {
  const parsed = spec.schema.safeParse(candidate);
  if (!parsed.success) {
    const errors = parsed.error.issues.map(
      ({ path, message }) => `${path.join(".") || "The result"}: ${message}`,
    );
    return { errors, warnings: [] };
  }
  const { value, errors = [], warnings = [] } = await spec.check(parsed.data);
  return { value: errors.length > 0 ? undefined : value, errors, warnings };
}

export function verdictSpec(brief: Brief, sources: Sources): ResultSpec<Verdict> {
  return {
    name: "verdict",
    schema: verdictSchema,
    check: async (verdict) =>
      verdict.verdict === "unclear"
        ? checkRecommendation(verdict, brief, sources)
        : { value: verdict, errors: findDroppedCriteria(verdict, brief) },
  };
}

export function planSpec(brief: PlanBrief, repository: Repository): ResultSpec<Plan> {
  const isRevision = Boolean(brief.revision);
  return {
    name: "plan",
    schema: planSchema,
    async check(plan) {
      const errors = await findPlanFaults(plan, brief.criteria, repository, { isRevision });
      const warnings = await findProseErrors(plan, brief, repository);
      if (isRevision && !plan.changes)
        warnings.push('This is a revision, so "changes" must say what changed and why.');
      return { value: isRevision ? plan : { ...plan, changes: null }, errors, warnings };
    },
  };
}

/** The Architect's questions or recommendation, in place of a plan. */
export function pushbackSpec(brief: Brief, sources: Sources): ResultSpec<Pushback> {
  return {
    name: "questions",
    schema: pushbackSchema,
    check: (pushback) => checkRecommendation(pushback, brief, sources),
  };
}

/** This is not a union, whose error would not say what is wrong with either shape. */
const planOrPushbackSchema = z.looseObject({}).transform((result, { issues }): Plan | Pushback => {
  // Models fill the members of the other shape with null.
  const hasSubtasks = Array.isArray(result.subtasks) && result.subtasks.length > 0;
  const isPushback = result.recommendation || (!hasSubtasks && result.questions);
  const { data, error } = (isPushback ? pushbackSchema : planSchema).safeParse(result);
  issues.push(...((error?.issues ?? []) as z.core.$ZodRawIssue[]));
  return data ?? z.NEVER;
});
const planOrPushbackOffer = z.union([planSchema, pushbackSchema]);

export function planOrPushbackSpec(
  brief: PlanBrief,
  sources: Sources & { repository: Repository },
): ResultSpec<Plan | Pushback> {
  return {
    name: "plan",
    schema: planOrPushbackSchema,
    offer: planOrPushbackOffer,
    check: (result) =>
      "subtasks" in result
        ? planSpec(brief, sources.repository).check(result)
        : checkRecommendation(result, brief, sources),
  };
}

const answerSchema = z.string().trim().min(1).max(20_000).describe("The answer, in Markdown");

/** The answer to `@explain-plan`. It may cite whatever the plan cites, such as a file that the plan creates. */
export function answerSpec({ plan }: ExplainBrief, repository: Repository | undefined): ResultSpec<string> {
  return {
    name: "answer",
    schema: answerSchema,
    check: async (answer) => ({
      value: answer,
      warnings: repository && (await findCitationErrors(answer, repository, plan)),
    }),
  };
}

/** Bad evidence is only a warning here, because `verify` goes on to report its criterion as unconfirmed. */
export function findingsSpec({ plan, diff }: VerifyBrief): ResultSpec<Findings> {
  return {
    name: "findings",
    schema: findingsSchema,
    check: async (findings) => ({
      value: findings,
      warnings: await findEvidenceErrors(findings, plan.criteria, diff),
    }),
  };
}
