// The next step follows from a task and its comments alone, so any process can take it.
import type { Task } from "../contracts/task.js";
import { hasPlanHeading } from "../plan/description-block.js";
import { planDifferences } from "../plan/differences.js";
import { parsePlan } from "../plan/parse.js";
import { unparsedFooter } from "../thread/footer.js";
import type { Entry } from "../thread/thread.js";
import {
  approvalState,
  decidingMention,
  editAfterApproval,
  hasLeftoverRejection,
  latestApproval,
  remarksOf,
} from "./approval.js";
import { planRevisions, plansOf } from "./caps.js";
import { explainStep } from "./explain.js";
import { exceedsBytes } from "./limits.js";
import { sameName, type Workflow } from "./options.js";
import { planFingerprint, postedPlan, unannouncedPlan } from "./posted-plan.js";
import { PAUSE_REASONS, strandedBecause } from "./reasons.js";
import { replyToRecommendation } from "./recommendation.js";
import { nearMissReply, sendBackRequest } from "./sent-back.js";
import { answersNeedJudging, hasNews, positionOf, requirementsChanged, type Snapshot } from "./snapshot.js";
import { splitInto, splitStep } from "./split.js";
import type { Idle, Step } from "./step.js";

/** The step depends on the attached plan: read it, and ask again. A task that only waits never needs it. */
export const READ_ATTACHMENT = "read-attachment";

type Next = Step | typeof READ_ATTACHMENT;

const JUDGE: Step = { type: "judge", agent: "ba" };
const PLAN: Step = { type: "plan", agent: "architect" };

/** The step of a task whose column and tags already decide it, so that its thread need not be fetched. */
export function stepByTagsAlone(task: Task, workflow: Workflow): Idle | undefined {
  const { column, has } = positionOf(task, workflow);
  const { onlyTag } = workflow;
  const inScope = !onlyTag || task.tags.some((tag) => sameName(tag, onlyTag));

  if (task.closed || !column || !inScope) return { type: "ignore", state: "outside" };
  if (has("paused")) return { type: "ignore", state: "paused" };
  if (column === "todo" && (has("ready") || has("planPendingApproval") || has("planned"))) {
    return strandedBecause("ahead-of-its-column", workflow);
  }
  if (column === "development" && !has("planned")) {
    return has("planPendingApproval")
      ? strandedBecause("moved-before-approval", workflow)
      : { type: "ignore", state: "outside" };
  }
  return undefined;
}

export function nextStep(snapshot: Snapshot, workflow: Workflow): Next {
  const step = workflowStep(snapshot, workflow);
  const explain = step === READ_ATTACHMENT ? undefined : explainStep(snapshot, step);
  return explain?.type === "explain" && snapshot.attachment === undefined
    ? READ_ATTACHMENT
    : (explain ?? step);
}

function workflowStep(snapshot: Snapshot, workflow: Workflow): Next {
  const { task, column, has, record, thread } = snapshot;
  const byTags = stepByTagsAlone(task, workflow);
  const isArchitects = has("ready") || has("planPendingApproval") || record?.kind === "plan";

  if (byTags) return byTags;
  if (snapshot.oversized) return whenOversized(snapshot, workflow);
  if (thread.some(({ kind }) => kind === "newer")) return strandedBecause("newer-format", workflow);
  if (has("planned")) return whenPlanned(snapshot, workflow);
  if (column === "todo") return inToDo(snapshot);
  if (answersNeedJudging(snapshot)) return JUDGE;
  if (isSentBack(snapshot, workflow) && !has("needsClarification"))
    return announceFirst(snapshot) ?? reviseOrPause(snapshot, workflow);
  return isArchitects ? forArchitect(snapshot, workflow) : inClarification(snapshot, workflow);
}

function inToDo(snapshot: Snapshot): Step {
  const { record, has } = snapshot;
  const isVerdict = record && record.kind !== "plan" && record.kind !== "closing";

  if (!isVerdict) return has("invalid") ? { type: "ignore", state: "invalid" } : JUDGE;
  if (hasNews(snapshot, record) || splitInto(snapshot)) return JUDGE;
  if (record.kind === "invalid" && has("invalid")) return { type: "ignore", state: "invalid" };
  return { type: "finish", agent: "ba", record };
}

function inClarification(snapshot: Snapshot, workflow: Workflow): Step {
  const { record, has } = snapshot;

  if (record?.kind === "ready") return { type: "finish", agent: "ba", record };
  if (record?.kind !== "questions")
    return has("needsClarification") ? JUDGE : strandedBecause("untagged", workflow);
  const split = splitStep(snapshot, record, workflow);
  if (split) return split;
  if (!has("needsClarification")) return { type: "finish", agent: "ba", record };
  if (hasNews(snapshot, record)) return JUDGE;
  if (has("clarificationAnswered")) return { type: "finish", agent: "ba", record };
  return replyToRecommendation(snapshot, record, workflow) ?? { type: "wait", agent: "ba" };
}

function isSentBack(snapshot: Snapshot, workflow: Workflow): boolean {
  return snapshot.record?.kind === "closing" && sendBackRequest(snapshot, workflow) === "due";
}

function reviseOrPause({ thread }: Snapshot, { maxPlanRevisions }: Workflow): Step {
  return planRevisions(thread) < maxPlanRevisions
    ? { type: "revise", agent: "architect" }
    : { type: "pause", agent: "architect", reason: PAUSE_REASONS.revisions(maxPlanRevisions) };
}

function forArchitect(snapshot: Snapshot, workflow: Workflow): Next {
  const { record, has, thread } = snapshot;
  if (record?.kind !== "plan") {
    // Pending, and not by our doing: someone else's plan may be attached, and ours would replace it.
    const isOthers = !has("ready") && !thread.some(({ footer }) => footer);
    // A plan that follows a new verdict is a revision too, and under the same cap.
    const capped = plansOf(thread).length > 0 ? reviseOrPause(snapshot, workflow) : undefined;
    const plan = capped?.type === "pause" ? capped : PLAN;
    return announceFirst(snapshot) ?? (isOthers ? strandedBecause("pending-without-plan", workflow) : plan);
  }

  const approval = approvalState(snapshot, record, workflow);
  const tagsLag = has("ready") || !has("planPendingApproval") || hasLeftoverRejection(snapshot, record);
  const revise = reviseOrPause(snapshot, workflow);

  if (approval.answer === "approved") {
    return announceFirst(snapshot) ?? handOver(snapshot, record, approval.comment, revise);
  }
  if (tagsLag) return { type: "finish", agent: "architect", record };
  if (approval.answer === "revise") return announceFirst(snapshot) ?? revise;
  if (approval.answer === "objection")
    return { type: "reply", agent: "architect", objection: approval.objection };
  return { type: "wait", agent: "architect" };
}

/** Planned can be on before the hand-over has ended: it was interrupted, or the tracker moved the task itself. */
function whenPlanned(snapshot: Snapshot, workflow: Workflow): Next {
  const { record, column, task } = snapshot;
  const inDevelopment = column === "development";
  const handedOver: Step = { type: "ignore", state: "handed-over" };

  if (isSentBack(snapshot, workflow))
    return snapshot.attachment === undefined ? READ_ATTACHMENT : reviseOrPause(snapshot, workflow);
  if (record?.kind !== "plan")
    return inDevelopment
      ? (nearMissReply(snapshot, workflow) ?? handedOver)
      : strandedBecause("planned-in-analyse", workflow);
  if (inDevelopment && !record.footer && hasPlanHeading(task.description)) return handedOver;
  if (requirementsChanged(snapshot, record)) return strandedBecause("changed-since-plan", workflow);

  const approval = latestApproval(snapshot, record, workflow);
  const isTakenBack = approval && decidingMention(snapshot, record, workflow)?.entry !== approval;
  // Until the move, nobody has started on it, so the plan can go back under review.
  if (isTakenBack && !inDevelopment) return { type: "finish", agent: "architect", record };
  if ((!approval || isTakenBack) && workflow.approvers.length > 0)
    return strandedBecause("no-approver", workflow);
  if (snapshot.attachment === undefined) return READ_ATTACHMENT;

  const notApproved = strandedBecause("plan-not-approved", workflow);
  if (unannouncedPlan(snapshot)) return notApproved;
  const step = handOver(snapshot, record, approval, notApproved);
  return step.type === "reply" ? notApproved : step;
}

function announceFirst(snapshot: Snapshot): Next | undefined {
  if (snapshot.attachment === undefined) return READ_ATTACHMENT;
  const posted = unannouncedPlan(snapshot);
  if (!posted?.footer) return undefined;
  const { plan } = parsePlan(posted.blocks);
  return plan && { type: "announce", agent: "architect", plan, footer: posted.footer };
}

/** A footerless plan that we cannot read is nobody's mistake, so it leads to `ifNotOurs` and not to a pause. */
function handOver(snapshot: Snapshot, record: Entry, approval: Entry | undefined, ifNotOurs: Step): Step {
  const posted = postedPlan(snapshot, record);
  const { plan, faults } = posted
    ? parsePlan(posted.blocks)
    : { faults: ["The plan document is gone, or this connection to the board cannot read attachments."] };
  if (!posted || !plan) {
    const reason = PAUSE_REASONS.brokenPlan(faults ?? []);
    return record.footer ? { type: "pause", agent: "architect", reason } : ifNotOurs;
  }
  const objection = approval && editAfterApproval(snapshot, record, posted, approval);
  if (objection) return { type: "reply", agent: "architect", objection };
  const { doc, items } = record.footer ?? {};
  return {
    type: "hand-over",
    agent: "architect",
    plan,
    approver: approval?.comment.author,
    remarks: approval ? remarksOf(snapshot, record, approval) : "",
    differences: doc && doc !== planFingerprint(posted.blocks) ? planDifferences(plan, items) : [],
  };
}

/** Whether only the first release has judged it, and would still read it. An upgrade alone must not pause it. */
function predatesLimit({ task, comments }: Snapshot): boolean {
  const footers = comments.flatMap(({ author, body }) => (author.trusted && unparsedFooter(body)) || []);
  return (
    footers.length > 0 &&
    footers.every((footer) => footer !== "newer" && !footer.read) &&
    !exceedsBytes([task.title, task.description, ...comments.map(({ body }) => body)])
  );
}

function whenOversized(snapshot: Snapshot, workflow: Workflow): Step {
  const { column, has } = snapshot;
  const isArchitects = has("ready") || has("planPendingApproval");
  if (column === "development") return { type: "ignore", state: "handed-over" };
  if (has("planned")) return strandedBecause("planned-in-analyse", workflow);
  if (column === "analyse" && !isArchitects && !has("needsClarification"))
    return strandedBecause("untagged", workflow);
  if (predatesLimit(snapshot)) return strandedBecause("oversized", workflow);
  return { type: "pause", agent: isArchitects ? "architect" : "ba", reason: PAUSE_REASONS.oversized };
}
