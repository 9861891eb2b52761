// Which plan was approved, by whom, and whether it still reads as it did.
import type { Connection } from "../board/connection.js";
import { type Inspection, inspect, withAttachment } from "../board/inspect.js";
import { statusOf } from "../client/views.js";
import type { Task } from "../contracts/task.js";
import { InputError } from "../errors.js";
import { parsePlan } from "../plan/parse.js";
import type { PlanDocument } from "../plan/schema.js";
import { APPROVE, REVISE } from "../thread/commands.js";
import { type Entry, newest } from "../thread/thread.js";
import { latestApproval, remarksOf } from "../workflow/approval.js";
import { TEXT_LIMITS } from "../workflow/limits.js";
import type { Workflow } from "../workflow/options.js";
import { type PostedPlan, planFingerprint, postedPlan } from "../workflow/posted-plan.js";
import { sendBackRequest, standingHandOver } from "../workflow/sent-back.js";
import type { Snapshot } from "../workflow/snapshot.js";

/** A task's newest plan. It is approved when there is no `objection`. */
export type PlanStanding = {
  snapshot: Snapshot;
  approver?: string;
  /** What else the approver wrote before the hand-over, as safe Markdown. */
  remarks: string;
} & ({ plan: PlanDocument; objection?: undefined } | { plan?: PlanDocument; objection: string });

const RESTORE = `Restore it, or comment \`${REVISE}\` to have a new one approved.`;

const OBJECTIONS = {
  none: "The task has no plan yet.",
  waiting: `The plan waits for a review. Comment \`${APPROVE}\` to approve it.`,
  revising: "The plan is being revised, and the revision needs its own approval.",
  sentBack: "The plan was sent back after its hand-over, and the revision needs its own approval.",
  edited: `The plan document has been edited or replaced since it was approved. ${RESTORE}`,
  unreadable: `The plan document that was approved is gone, or can no longer be read. ${RESTORE}`,
};

function isAsHandedOver(posted: PostedPlan, announcement: Entry, closing: Entry | undefined): boolean {
  const doc = planFingerprint(posted.blocks);
  if (closing?.footer?.doc) return doc === closing.footer.doc;
  // Version 0.1 did not record what it handed over, so a plan that is not as it was posted goes by the board's clock.
  const handedOverAt = Date.parse((closing ?? announcement).comment.createdAt);
  return doc === announcement.footer?.doc || Date.parse(posted.changedAt ?? "") <= handedOverAt;
}

function standingOf({ snapshot, step }: Inspection, workflow: Workflow): PlanStanding {
  if (step.type === "hand-over")
    return { snapshot, plan: step.plan, approver: step.approver?.name, remarks: step.remarks };

  const announcement = newest(snapshot.thread, "plan");
  const posted = announcement && postedPlan(snapshot, announcement);
  const plan = posted && parsePlan(posted.blocks).plan;
  const refused = (why: keyof typeof OBJECTIONS): PlanStanding => ({
    snapshot,
    plan,
    remarks: "",
    objection: OBJECTIONS[why],
  });
  if (!announcement) return refused("none");

  const closing = standingHandOver(snapshot.thread);
  const { state } = statusOf(snapshot.task, step);
  if (sendBackRequest(snapshot, workflow) === "due") return refused("sentBack");
  if (state === "to-analyse" || state === "to-plan" || state === "needs-answer") return refused("revising");
  // Joan's prompt-based agents could hand a plan over with no closing comment.
  if (!closing && state !== "handed-over") return refused("waiting");
  if (!posted || !plan) return refused("unreadable");
  if (!isAsHandedOver(posted, announcement, closing)) return refused("edited");

  const until = { ...snapshot, thread: snapshot.thread.slice(0, closing?.index) };
  const approval = latestApproval(until, announcement, workflow);
  const remarks = approval ? remarksOf(until, announcement, approval) : "";
  return { snapshot, plan, approver: approval?.comment.author.name, remarks };
}

/** Goes by the thread and not by the column, so it holds for a task that has moved on to a review or is closed. */
export async function readStanding(connection: Connection, task: Task): Promise<PlanStanding> {
  const { snapshot, step } = await inspect(connection, task);
  if (snapshot.oversized) {
    throw new InputError(
      `The text of ${task.key} with its comments is over the limit of ${TEXT_LIMITS}. Shorten it.`,
    );
  }
  return standingOf({ snapshot: await withAttachment(connection, snapshot), step }, connection.workflow);
}
