import type { Analyst, Brief, ExplainBrief, JobContext, PlanBrief, Planner } from "../contracts/agent.js";
import type { Pushback, Verdict } from "../contracts/verdict.js";
import { isTaskFailure } from "../errors.js";
import type { Plan } from "../plan/schema.js";
import { createMeter, type MeterOptions } from "../spend/meter.js";
import type { Checked } from "./checked.js";
import { checkAnswer, checkPlan, checkPushback, checkVerdict } from "./checks.js";
import { checkRecommendation, type Grounds, type Origin } from "./recommendation.js";

/** What one judgement may spend and use. */
export interface JudgeOptions extends MeterOptions, Omit<JobContext, "meter" | "findFaults"> {}

/** A checked verdict or plan, or why this task gets none. */
export type JudgeResult<T> =
  | { value: T; failure?: undefined; faults?: undefined }
  /** `faults` is present when the agent returned something that failed the checks. */
  | { value?: undefined; failure: string; faults?: string[] };

/**
 * Runs an agent within the budget. A failure that the task caused is a result. One of a service or of the set-up is
 * thrown.
 */
async function metered<T>(
  options: JudgeOptions,
  grounds: Grounds,
  run: (context: JobContext) => Promise<Checked<T>>,
): Promise<JudgeResult<T>> {
  const { signal, clock, warn } = options;
  const meter = createMeter(options);
  const findFaults = async (pushback: Pushback): Promise<string[]> =>
    (await checkRecommendation(pushback, grounds)).faults ?? [];
  try {
    const { value, faults } = await run({ meter, signal, clock, warn, findFaults });
    return faults ? { failure: `The result is not valid: ${faults.join(" ")}`, faults } : { value };
  } catch (error) {
    if (isTaskFailure(error)) return { failure: error.message };
    throw error;
  } finally {
    meter.release();
  }
}

export function getVerdict(
  analyst: Analyst,
  brief: Brief,
  options: JudgeOptions,
  origin?: Origin,
): Promise<JudgeResult<Verdict>> {
  const grounds = { brief, repository: analyst.repository ?? origin?.repository, origin };
  return metered(options, grounds, async (context) =>
    checkVerdict(await analyst.analyse(brief, context), grounds),
  );
}

export function getPlan(
  planner: Planner,
  brief: PlanBrief,
  options: JudgeOptions,
): Promise<JudgeResult<Plan>> {
  const { repository } = planner;
  return metered(options, { brief, repository }, async (context) =>
    checkPlan(await planner.plan(brief, context), brief, repository),
  );
}

/** A plan, unless the planner can ask in its place and people have not overruled questions. */
export function getPlanOrPushback(
  planner: Planner,
  brief: PlanBrief,
  options: JudgeOptions,
  origin: Origin,
): Promise<JudgeResult<Plan | Pushback>> {
  const planOrAsk = planner.planOrAsk?.bind(planner);
  if (!planOrAsk || brief.mustPlan) return getPlan(planner, brief, options);
  const grounds = { brief, repository: planner.repository, origin };
  return metered<Plan | Pushback>(options, grounds, async (context) => {
    const result = await planOrAsk(brief, context);
    return "subtasks" in Object(result)
      ? checkPlan(result, brief, planner.repository)
      : checkPushback(result, grounds);
  });
}

export function getAnswer(
  explain: NonNullable<Planner["explain"]>,
  brief: ExplainBrief,
  options: JudgeOptions,
): Promise<JudgeResult<string>> {
  return metered(options, { brief }, async (context) => checkAnswer(await explain(brief, context)));
}
