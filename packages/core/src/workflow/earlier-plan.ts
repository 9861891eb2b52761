// A task has one attached plan, which each revision replaces. Earlier revisions live on only in the thread.
import { applyAmendments } from "../plan/amendments.js";
import { numberCriteria } from "../plan/criteria.js";
import { hadCriteria } from "../plan/differences.js";
import { parsePlan } from "../plan/parse.js";
import type { AmendedCriterion, Criterion, Subtask } from "../plan/schema.js";
import { readPlanComment, readReadyComment } from "./comments.js";
import { agreedCriteria } from "./criteria.js";
import type { Revision, TaskState } from "./state.js";

/** The sub-tasks and criteria of a plan, as far as they are known. */
export interface PlanOutline {
  /** From a comment that only sums the plan up, they have no `covers`, and `files` only if it had room for them. */
  subtasks: Subtask[];
  criteria?: Criterion[];
}

/** The description may have changed since, so the footer's digest says which source the plan had, if either. */
function criteriaOf(
  { task }: TaskState,
  { event, ready }: Revision,
  amended: AmendedCriterion[],
): Criterion[] | undefined {
  const amendments = amended.map(({ id, now }) => ({ id, text: now }));
  return [
    agreedCriteria({ task, ready }).criteria,
    numberCriteria(readReadyComment(ready?.blocks ?? []).criteria),
  ]
    .map((agreed) => applyAmendments(agreed, amendments))
    .find((criteria) => (event.items ? hadCriteria(event.items, criteria) : !event.basis.textChanged()));
}

/** An earlier revision: whole where plans go into the thread, and otherwise from its summary. */
export function earlierPlan(state: TaskState, revision: Revision): PlanOutline | undefined {
  const { event } = revision;
  if (event.isInThread) {
    const { plan } = parsePlan(event.offer()?.blocks ?? []);
    return plan && { subtasks: plan.subtasks, criteria: plan.criteria };
  }
  const summary = readPlanComment(event.blocks);
  return (
    summary && { subtasks: summary.subtasks, criteria: criteriaOf(state, revision, summary.amended ?? []) }
  );
}

/** The sub-tasks of every plan that was posted, as far as the thread still has them. */
export function plannedSubtasks(state: TaskState): Subtask[] {
  return state.revisions.flatMap((revision) => earlierPlan(state, revision)?.subtasks ?? []);
}
