// Which plan may be built. It goes by the thread and not by the column, so it also holds for a task that has moved on
// to a review or is closed.
import { parsePlan } from "../plan/parse.js";
import type { PlanDocument } from "../plan/schema.js";
import { APPROVE, REVISE } from "../thread/commands.js";
import { isSentBack } from "./decide-plan.js";
import { strandedByAccount } from "./reasons.js";
import { formerAccount, type TaskState } from "./state.js";
import { phaseOf, type Step } from "./step.js";

/** A task's newest plan. It is approved when there is no `objection`. */
export type ApprovalStatus =
  | { plan: PlanDocument; approver?: string; objection?: undefined }
  | { plan?: PlanDocument; approver?: undefined; objection: string };

const RESTORE = `Restore it, or comment \`${REVISE}\` to have a new one approved.`;

const OBJECTIONS = {
  waiting: `The plan waits for a review. Comment \`${APPROVE}\` to approve it.`,
  revising: "The plan is being revised, and the revision needs its own approval.",
  sentBack: "The plan was sent back after its hand-over, and the revision needs its own approval.",
  edited: `The plan document has been edited or replaced since it was approved. ${RESTORE}`,
  unreadable: `The plan document that was approved is gone, or can no longer be read. ${RESTORE}`,
};

function whyNoPlan(state: TaskState): string {
  const account = formerAccount(state, "plan");
  if (!account) return "The task has no plan yet.";
  const { problem, remedy } = strandedByAccount(account);
  return `${problem} ${remedy}`;
}

/** `state` must have its attachment. */
export function approvalStatus(state: TaskState, step: Step): ApprovalStatus {
  if (step.type === "hand-over") return { plan: step.plan, approver: step.approver?.name };
  if (!state.plan) return { objection: whyNoPlan(state) };

  const { event, handOver } = state.plan;
  const offer = event.offer();
  const plan = offer && parsePlan(offer.blocks).plan;
  const refused = (why: keyof typeof OBJECTIONS): ApprovalStatus => ({ plan, objection: OBJECTIONS[why] });
  const phase = phaseOf(step);

  if (isSentBack(state)) return refused("sentBack");
  if (phase === "to-analyse" || phase === "to-plan" || phase === "needs-answer") return refused("revising");
  // Joan's prompt-based agents could hand a plan over with no closing comment.
  if (!handOver && phase !== "handed-over") return refused("waiting");
  if (!offer || !plan) return refused("unreadable");
  const isUnchanged = handOver
    ? handOver.event.isAsHandedOver(offer)
    : Date.parse(offer.changedAt ?? "") <= Date.parse(event.comment.createdAt);
  const approval = handOver ? handOver.approval : state.plan.approval;
  return isUnchanged ? { plan, approver: approval?.comment.author.name } : refused("edited");
}
