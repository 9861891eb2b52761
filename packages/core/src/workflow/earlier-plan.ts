// A task has one attached plan, which each revision replaces. Earlier revisions live on only in the thread.
import { applyAmendments } from "../plan/amendments.js";
import { numberCriteria } from "../plan/criteria.js";
import { hadCriteria } from "../plan/differences.js";
import { parsePlan } from "../plan/parse.js";
import type { AmendedCriterion, Criterion, Subtask } from "../plan/schema.js";
import { type Entry, newest } from "../thread/thread.js";
import { readPlanComment, readReadyComment } from "./comments.js";
import { agreedCriteria } from "./criteria.js";
import { postedPlan } from "./posted-plan.js";
import type { Snapshot } from "./snapshot.js";

/** The sub-tasks and criteria of a plan, as far as they are known. */
export interface PlanOutline {
  /** From a comment that only sums the plan up, they have no `covers`, and `files` only if it had room for them. */
  subtasks: Subtask[];
  criteria?: Criterion[];
}

/** The description may have changed since, so the footer's digest says which source the plan had, if either. */
function criteriaOf(
  snapshot: Snapshot,
  { index, footer }: Entry,
  amended: AmendedCriterion[],
): Criterion[] | undefined {
  const thread = snapshot.thread.slice(0, index);
  const verdict = readReadyComment(newest(thread, "ready")?.blocks ?? []);
  const amendments = amended.map(({ id, now }) => ({ id, text: now }));
  return [agreedCriteria({ ...snapshot, thread }).criteria, numberCriteria(verdict.criteria)]
    .map((agreed) => applyAmendments(agreed, amendments))
    .find((criteria) =>
      footer?.items ? hadCriteria(footer.items, criteria) : footer?.input === snapshot.requirements(),
    );
}

/** The revision that a plan comment announced: whole where plans go into the thread, and otherwise from its summary. */
export function earlierPlan(snapshot: Snapshot, comment: Entry): PlanOutline | undefined {
  if (comment.footer?.parts !== undefined) {
    const { plan } = parsePlan(postedPlan(snapshot, comment)?.blocks ?? []);
    return plan && { subtasks: plan.subtasks, criteria: plan.criteria };
  }
  const summary = readPlanComment(comment.blocks);
  return (
    summary && { subtasks: summary.subtasks, criteria: criteriaOf(snapshot, comment, summary.amended ?? []) }
  );
}
