// Runs an agent for one job, within the budget, and checks what it returns.
import type { Analyst, Brief, ExplainBrief, JobContext, PlanBrief, Planner } from "../contracts/agent.js";
import type { Pushback, Verdict } from "../contracts/verdict.js";
import { isTaskFailure } from "../errors.js";
import type { Plan } from "../plan/schema.js";
import { createMeter, type MeterOptions } from "../spend/meter.js";
import { boardView, type Origin } from "./board-view.js";
import type { Sources } from "./recommendation.js";
import {
  answerSpec,
  checkResult,
  planOrPushbackSpec,
  planSpec,
  type ResultSpec,
  verdictSpec,
} from "./result-specs.js";

/** What one judgement may spend and use. */
export interface JudgeOptions extends MeterOptions, Pick<JobContext, "signal" | "warn"> {}

/** A checked result, or why this task gets none. */
export type JudgeResult<T> =
  | { value: T; failure?: undefined; faults?: undefined }
  /** `faults` is present when the agent returned something that failed the checks. */
  | { value?: undefined; failure: string; faults?: string[] };

/** A failure that the task caused is returned. A failure of a service or of the set-up is thrown. */
async function judge<T>(
  spec: ResultSpec<T>,
  options: JudgeOptions & Sources,
  run: (context: JobContext) => Promise<unknown>,
): Promise<JudgeResult<T>> {
  const { signal, clock, warn, board, repository } = options;
  const meter = createMeter(options);
  try {
    const { value, errors } = await checkResult(
      spec,
      await run({ meter, signal, clock, warn, board, repository }),
    );
    if (value !== undefined) return { value };
    return { failure: `The result is not valid: ${errors.join(" ")}`, faults: errors };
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
  const sources = {
    repository: analyst.repository ?? origin?.repository,
    board: origin && boardView(origin, brief),
  };
  return judge(verdictSpec(brief, sources), { ...options, ...sources }, (context) =>
    analyst.analyse(brief, context),
  );
}

export function getPlan(
  planner: Planner,
  brief: PlanBrief,
  options: JudgeOptions,
  origin?: Origin,
): Promise<JudgeResult<Plan>> {
  const board = origin && boardView(origin, brief);
  return judge(planSpec(brief, planner.repository), { ...options, board }, (context) =>
    planner.plan(brief, context),
  );
}

/** The planner may ask in place of a plan, unless a person has tagged the task Ready over open questions. */
export function getPlanOrPushback(
  planner: Planner,
  brief: PlanBrief,
  options: JudgeOptions,
  origin: Origin,
): Promise<JudgeResult<Plan | Pushback>> {
  const planOrAsk = planner.planOrAsk?.bind(planner);
  if (!planOrAsk || brief.mustPlan) return getPlan(planner, brief, options, origin);
  const sources = { repository: planner.repository, board: boardView(origin, brief) };
  return judge(planOrPushbackSpec(brief, sources), { ...options, ...sources }, (context) =>
    planOrAsk(brief, context),
  );
}

export function getAnswer(
  explain: NonNullable<Planner["explain"]>,
  brief: ExplainBrief,
  options: JudgeOptions,
  origin?: Origin,
): Promise<JudgeResult<string>> {
  const board = origin && boardView(origin, brief);
  return judge(answerSpec(brief, origin?.repository), { ...options, board }, (context) =>
    explain(brief, context),
  );
}
