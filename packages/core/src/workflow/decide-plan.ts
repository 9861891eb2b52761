// The Architect's steps: from a Ready task to the hand-over, and back again.
import { hasPlanHeading } from "../plan/description-block.js";
import { parsePlan } from "../plan/parse.js";
import type { PersonEvent, PlanEvent } from "../thread/events.js";
import { mayApproveByTag } from "../thread/people.js";
import { wasEditedSince } from "./changes-since.js";
import { noticeOf } from "./notices.js";
import {
  editAfter,
  hasUnansweredSummaryEdit,
  isRevisionRequested,
  objectionsTo,
  type Proposal,
  validApproval,
} from "./proposal.js";
import { PAUSE_REASONS, strandedBecause } from "./reasons.js";
import { isRevising, type TaskState } from "./state.js";
import type { Step } from "./step.js";

/** The step depends on the attached plan: fetch it, and decide again. A task that only waits never needs it. */
export const READ_ATTACHMENT = "read-attachment";

export type Next = Step | typeof READ_ATTACHMENT;

type Plan = Proposal<PlanEvent>;

/** Whether the plan was sent back after its hand-over. Once the task is back in Analyse, that cannot be withdrawn. */
export function isSentBack({ plan, milestone, column }: TaskState): boolean {
  if (!plan || milestone?.type !== "closing") return false;
  return column === "analyse" ? plan.request !== undefined : isRevisionRequested(plan);
}

/** Whether Joan's rejection tag is only left over from the revision that answered it. */
export function hasLeftoverRejection({ has, plan }: TaskState): boolean {
  if (!has("planRejected") || !plan?.event.answersRejection) return false;
  return plan.discussion.every(({ command }) => command === "approve-plan");
}

function reviseOrPause({ sincePause, workflow: { maxPlanRevisions } }: TaskState): Step {
  return sincePause.revisions < maxPlanRevisions
    ? { type: "revise", agent: "architect" }
    : { type: "pause", agent: "architect", reason: PAUSE_REASONS.revisions(maxPlanRevisions) };
}

/** A plan that was saved before a crash is announced, and not paid for again. */
function announceOr(state: TaskState, otherwise: () => Step): Next {
  if (state.attachment === undefined) return READ_ATTACHMENT;
  const saved = state.thread.unannouncedPlan();
  const plan = saved && parsePlan(saved.offer.blocks).plan;
  return saved && plan ? { type: "announce", agent: "architect", plan, footer: saved.footer } : otherwise();
}

/** An unreadable plan pauses the task, unless Joan's prompt-based agents wrote it. The step is then `ifUnreadable`. */
function handOver(
  state: TaskState,
  proposal: Plan,
  approval: PersonEvent | undefined,
  ifUnreadable: Step,
): Step {
  const offer = proposal.event.offer();
  const { plan, errors } = offer
    ? parsePlan(offer.blocks)
    : { errors: ["The plan document is gone, or this connection to the board cannot read attachments."] };
  if (!offer || !plan) {
    const reason = PAUSE_REASONS.brokenPlan(errors ?? []);
    return proposal.event.isFromJoan ? ifUnreadable : { type: "pause", agent: "architect", reason };
  }
  const edit = approval && editAfter(proposal, offer, approval);
  if (edit) return { ...noticeOf(state, proposal, [edit, ...objectionsTo(proposal)]), offer };
  return { type: "hand-over", agent: "architect", plan, offer, approver: approval?.comment.author };
}

function beforePlan(state: TaskState): Step {
  // Another tool set the pending tag, so do not overwrite its plan.
  if (!state.has("ready") && state.thread.footerIds.length === 0 && !isSentBack(state))
    return strandedBecause("pending-without-plan", state.workflow);
  // A plan that follows a new verdict is a revision too, and under the same cap.
  const revise = reviseOrPause(state);
  if (isSentBack(state) || (isRevising(state) && revise.type === "pause")) return revise;
  return { type: "plan", agent: "architect" };
}

function reviewOf(state: TaskState, plan: Plan): "revise" | "approved" | "objection" | "none" {
  const { has, workflow } = state;
  if (wasEditedSince(plan.event) || isRevisionRequested(plan)) return "revise";
  if (has("planRejected") && !hasLeftoverRejection(state))
    return plan.discussion.length > 0 ? "revise" : "none";
  if (hasUnansweredSummaryEdit(plan)) return "objection";
  if (validApproval(plan)) return "approved";
  // While Ready is still on, the plan is not yet pending, so Joan's approval tag is older than the plan.
  const hasApprovalTag = has("planApproved") && !has("ready") && mayApproveByTag(workflow);
  const teamObjects = plan.approval !== undefined || plan.refusals.some(({ of }) => of.role === "team");
  if (hasApprovalTag && !teamObjects) return "approved";
  return objectionsTo(plan).length > 0 ? "objection" : "none";
}

/** The step of a task in Analyse that is past the Business Analyst. */
export function decideForPlan(state: TaskState): Next {
  const { plan, milestone, has } = state;
  if (!plan || milestone?.type !== "plan") return announceOr(state, () => beforePlan(state));

  const review = reviewOf(state, plan);
  if (review === "approved")
    return announceOr(state, () => handOver(state, plan, validApproval(plan), reviseOrPause(state)));
  if (has("ready") || !has("planPendingApproval") || hasLeftoverRejection(state))
    return { type: "finish", agent: "architect", milestone };
  if (review === "revise") return announceOr(state, () => reviseOrPause(state));
  return review === "objection"
    ? noticeOf(state, plan, objectionsTo(plan))
    : { type: "wait", agent: "architect" };
}

/** The step of a task tagged Planned. Its hand-over may be unfinished, after a crash or if the tracker moved it itself. */
export function decideWhenPlanned(state: TaskState): Next {
  const { plan, milestone, column, task, workflow } = state;
  const handedOver: Step = { type: "ignore", state: "handed-over" };

  if (isSentBack(state)) return state.attachment === undefined ? READ_ATTACHMENT : reviseOrPause(state);
  if (!plan || milestone?.type !== "plan") {
    if (column !== "development") return strandedBecause("planned-in-analyse", workflow);
    const objections = plan?.handOver ? objectionsTo(plan) : [];
    return plan && objections.length > 0 ? noticeOf(state, plan, objections) : handedOver;
  }
  if (column === "development" && milestone.isFromJoan && hasPlanHeading(task.description)) return handedOver;
  if (wasEditedSince(milestone)) return strandedBecause("changed-since-plan", workflow);

  // Nobody has been told to start yet, so an approval that no longer stands puts the plan back under review.
  const { approval } = plan;
  if (approval && !validApproval(plan)) return { type: "finish", agent: "architect", milestone };
  if (!approval && !mayApproveByTag(workflow)) return strandedBecause("no-approver", workflow);
  if (state.attachment === undefined) return READ_ATTACHMENT;

  const notApproved = strandedBecause("plan-not-approved", workflow);
  if (state.thread.unannouncedPlan()) return notApproved;
  const step = handOver(state, plan, approval, notApproved);
  return step.type === "notice" ? notApproved : step;
}
