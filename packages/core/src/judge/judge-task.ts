import type { Agent, Analyst, Planner } from "../contracts/agent.js";
import type { Task } from "../contracts/task.js";
import type { Verdict } from "../contracts/verdict.js";
import type { Plan } from "../plan/schema.js";
import { TEXT_LIMITS } from "../workflow/limits.js";
import { DEFAULT_WORKFLOW } from "../workflow/options.js";
import { stateOf } from "../workflow/state.js";
import { buildBrief } from "./brief.js";
import { getPlan, getVerdict, type JudgeOptions, type JudgeResult } from "./judge.js";

type TaskText = Pick<Task, "id" | "title" | "description">;

const OFF_BOARD = { column: "", priority: "none", createdAt: "", closed: false } as const;

/**
 * Judges a task that is on no board, with the brief, budget and checks of a run. A failure that the task caused is a
 * result. One of a service or of the set-up is thrown.
 */
export function judgeTask(
  agent: Analyst,
  task: TaskText,
  options: JudgeOptions,
): Promise<JudgeResult<Verdict>>;
export function judgeTask(agent: Planner, task: TaskText, options: JudgeOptions): Promise<JudgeResult<Plan>>;
export async function judgeTask(
  agent: Agent,
  { id, title, description }: TaskText,
  options: JudgeOptions,
): Promise<JudgeResult<Verdict | Plan>> {
  const state = stateOf(
    { task: { ...OFF_BOARD, id, key: id, title, description, tags: [] }, comments: [] },
    DEFAULT_WORKFLOW,
  );
  if (state.thread.oversized)
    return { failure: `The task's text is over the limit of ${TEXT_LIMITS}. Shorten it.` };
  return agent.role === "ba"
    ? getVerdict(agent, await buildBrief("ba", state), options)
    : getPlan(agent, await buildBrief("architect", state), options);
}
