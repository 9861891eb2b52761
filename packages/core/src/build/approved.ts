import type { Connection } from "../board/connection.js";
import { inspect, withAttachment } from "../board/inspect.js";
import type { Task } from "../contracts/task.js";
import { InputError } from "../errors.js";
import { type ApprovalStatus, approvalStatus } from "../workflow/approved-plan.js";
import { TEXT_LIMITS } from "../workflow/limits.js";
import type { TaskState } from "../workflow/state.js";

export type PlannedTask = ApprovalStatus & { state: TaskState };

/** Reads a task with its newest plan, and tells whether that may be built. */
export async function readPlannedTask(connection: Connection, task: Task): Promise<PlannedTask> {
  const { state: read, step } = await inspect(connection, task);
  if (read.thread.oversized)
    throw new InputError(
      `The text of ${task.key} with its comments is over the limit of ${TEXT_LIMITS}. Shorten it.`,
    );
  const state = await withAttachment(connection, read);
  return { state, ...approvalStatus(state, step) };
}
