import type { Agent, Analyst, Brief, JobContext, PlanBrief, Planner } from "../contracts/agent.js";
import type { Verdict } from "../contracts/verdict.js";
import { isTaskFailure } from "../errors.js";
import type { Plan } from "../plan/schema.js";
import { createMeter, type MeterOptions } from "../spend/meter.js";
import { type Checked, checkPlan, checkVerdict } from "./checks.js";

/** What one judgement may spend and use. */
export interface JudgeOptions extends MeterOptions, Omit<JobContext, "meter"> {}

/** A checked verdict or plan, or why this task gets none. */
export type JudgeResult<T> =
  | { value: T; failure?: undefined; faults?: undefined }
  /** `faults` is present when the agent returned something that failed the checks. */
  | { value?: undefined; failure: string; faults?: string[] };

async function planAndCheck(planner: Planner, brief: PlanBrief, context: JobContext): Promise<Checked<Plan>> {
  return checkPlan(await planner.plan(brief, context), brief, planner.repository);
}

/**
 * Runs an agent on a brief within the budget, and checks what it returns. A failure that the task caused is a result.
 * One of a service or of the set-up is thrown.
 */
export function judge(agent: Analyst, brief: Brief, options: JudgeOptions): Promise<JudgeResult<Verdict>>;
export function judge(agent: Planner, brief: PlanBrief, options: JudgeOptions): Promise<JudgeResult<Plan>>;
export async function judge(
  agent: Agent,
  brief: Brief,
  options: JudgeOptions,
): Promise<JudgeResult<Verdict | Plan>> {
  const { signal, clock, warn } = options;
  const meter = createMeter(options);
  const context: JobContext = { meter, signal, clock, warn };
  try {
    const { value, faults } =
      agent.role === "ba"
        ? checkVerdict(await agent.analyse(brief, context))
        : await planAndCheck(agent, brief as PlanBrief, context);
    return value ? { value } : { failure: `The result is not valid: ${faults.join(" ")}`, faults };
  } catch (error) {
    if (isTaskFailure(error)) return { failure: error.message };
    throw error;
  } finally {
    meter.release();
  }
}
