// A task has one attached plan, which each revision replaces. The one that is replaced is first saved under another name.
import { parsePlan } from "../plan/parse.js";
import { planFileName } from "../plan/render.js";
import type { Subtask } from "../plan/schema.js";
import type { PlanEvent } from "../thread/events.js";
import { digest } from "../thread/fingerprint.js";
import type { Write } from "./change.js";
import { readPlanComment } from "./comments.js";
import type { TaskState } from "./state.js";

/** The name comes from the comment that announced the plan, because deleting a comment renumbers the revisions. */
export function earlierPlanFileName(taskId: string, { comment }: PlanEvent): string {
  return planFileName(`${taskId}-earlier-${digest(comment.id).slice(0, 6)}`);
}

/** Saves the attached plan as it reads now, with people's edits. A plan in the thread is never replaced. */
export function keepAttachedPlan({ task, plan, thread }: TaskState): Write[] {
  if (!plan || plan.event.isInThread || thread.unannouncedPlan()) return [];
  const content = plan.event.offer()?.markdown;
  return content ? [{ type: "put-document", name: earlierPlanFileName(task.id, plan.event), content }] : [];
}

/** A plan's sub-tasks as the thread has them. In a summary they have no `covers`, and `files` only if it had room. */
export function subtasksInThread(event: PlanEvent): Subtask[] | undefined {
  return event.isInThread
    ? parsePlan(event.offer()?.blocks ?? []).plan?.subtasks
    : readPlanComment(event.blocks);
}

/** The sub-tasks of every plan that was posted, as far as the thread still has them. */
export function plannedSubtasks({ revisions }: TaskState): Subtask[] {
  return revisions.flatMap(({ event }) => subtasksInThread(event) ?? []);
}
