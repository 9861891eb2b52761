import { isDeepStrictEqual } from "node:util";
import { splitToFit } from "../markdown/fit.js";
import { codeSpan } from "../markdown/safe.js";
import { parseBlocks } from "../markdown/tree.js";
import { applyAmendments, compareCriteria } from "../plan/amendments.js";
import { itemDigests } from "../plan/differences.js";
import { parsePlan } from "../plan/parse.js";
import { planFileName, renderPlan } from "../plan/render.js";
import type { PlanDocument } from "../plan/schema.js";
import { digest } from "../thread/fingerprint.js";
import { type Footer, withFooter } from "../thread/footer.js";
import { type Entry, lastRead, lastSeen } from "../thread/thread.js";
import { hasLeftoverRejection } from "./approval.js";
import { plansOf } from "./caps.js";
import {
  type BoardProfile,
  type Change,
  comment,
  commentRoom,
  newFooter,
  pauseChange,
  tagOn,
  tagsOff,
  type Write,
} from "./change.js";
import { planComment, planPartComment, wholePlanComment } from "./comments.js";
import { agreedCriteria } from "./criteria.js";
import { planFingerprint } from "./posted-plan.js";
import { PAUSE_REASONS } from "./reasons.js";
import type { Snapshot } from "./snapshot.js";

const PART_HEADING_ROOM = 40;

interface PlanComment {
  text: string;
  footer: Footer;
}

function outcomeOfPlan({ thread }: Snapshot): "plan-created" | "plan-revised" {
  return plansOf(thread).length > 0 ? "plan-revised" : "plan-created";
}

/** The plan comment, then the tags. */
function announce(snapshot: Snapshot, { text, footer }: PlanComment, profile: BoardProfile): Write[] {
  // Whatever the last read showed: an approval tag that is on by now was meant for an earlier revision.
  const approvalOff: Write[] = profile.hasApprovalTag
    ? [{ type: "remove-tag", tag: profile.workflow.tags.planApproved }]
    : [];
  return [
    comment(snapshot, text, footer, profile),
    ...approvalOff,
    ...tagsOff(snapshot, ["needsClarification", "ready", "planRejected"], profile),
    ...tagOn(snapshot, "planPendingApproval", profile),
  ];
}

/** The comment that sums a plan up, with the footer that lets an edit to it be noticed. */
function summaryOf(
  { task }: Snapshot,
  plan: PlanDocument,
  footer: Footer,
  profile: BoardProfile,
): PlanComment {
  const place = footer.parts
    ? "in the numbered comments above"
    : `attached as ${codeSpan(planFileName(task.id))}`;
  const text = planComment(plan, place, commentRoom(profile, footer));
  return { text, footer: { ...footer, summary: planFingerprint(parseBlocks(text)) } };
}

/** Whether the sub-tasks read back from the pieces as they were. One that was cut in two would lose its end. */
function holdWhole(pieces: string[], { subtasks }: PlanDocument): boolean {
  return isDeepStrictEqual(parsePlan(parseBlocks(pieces.join("\n\n"))).plan?.subtasks, subtasks);
}

/** The numbered comments that the thread still lacks. */
function postParts(snapshot: Snapshot, pieces: string[], plan: Footer, profile: BoardProfile): Write[] {
  return pieces.flatMap((piece, index) => {
    const footer: Footer = {
      ...plan,
      kind: "part",
      id: digest(plan.id, piece, `${index}`),
      of: plan.id,
      part: index + 1,
    };
    if (snapshot.thread.some((entry) => entry.footer?.id === footer.id)) return [];
    return comment(snapshot, planPartComment(piece, index + 1, pieces.length), footer, profile);
  });
}

/** The plan with its criteria as amended, and with each difference from those that were agreed. */
function withAmendments(snapshot: Snapshot, draft: PlanDocument): PlanDocument {
  const criteria = applyAmendments(draft.criteria, draft.amendments);
  return { ...draft, criteria, amended: compareCriteria(agreedCriteria(snapshot).criteria, criteria) };
}

/** Posts a new plan or a revision: the document first, since the comment can be made again from it. */
export function planChange(
  snapshot: Snapshot,
  draft: PlanDocument,
  method: string,
  profile: BoardProfile,
): Change {
  const markdown = renderPlan(withAmendments(snapshot, draft));
  const blocks = parseBlocks(markdown);
  const { plan, faults } = parsePlan(blocks);
  if (!plan) return pauseChange(snapshot, PAUSE_REASONS.faultyResult(faults), profile);

  const inThread = profile.documents !== "readable";
  const whole = wholePlanComment(markdown);
  const items = itemDigests(plan);
  const room = commentRoom(profile, { items });
  const pieces = inThread && whole.length > room ? splitToFit(markdown, room - PART_HEADING_ROOM) : [];
  if (pieces.length > 0 && !holdWhole(pieces, plan)) {
    const fault = "A sub-task is too long for one of this board's comments.";
    return pauseChange(snapshot, PAUSE_REASONS.faultyResult([fault]), profile);
  }
  const footer = newFooter(snapshot, {
    kind: "plan",
    input: snapshot.requirements(),
    // Of the plan as it will be read back: a cut can change how its Markdown parses.
    doc: planFingerprint(pieces.length > 0 ? parseBlocks(pieces.join("\n\n")) : blocks),
    items,
    read: lastRead(snapshot.thread),
    saw: lastSeen(snapshot.thread),
    after: snapshot.has("planRejected") ? "rejection" : undefined,
    parts: inThread ? pieces.length : undefined,
    by: method,
  });
  const posted = footer.parts === 0 ? { text: whole, footer } : summaryOf(snapshot, plan, footer, profile);
  const content = `${withFooter(markdown, posted.footer)}\n`;
  const attach: Write = { type: "put-document", name: planFileName(snapshot.task.id), content };
  return {
    outcome: outcomeOfPlan(snapshot),
    writes: [
      ...(profile.documents === "none" ? [] : [attach]),
      ...postParts(snapshot, pieces, footer, profile),
      ...announce(snapshot, posted, profile),
    ],
  };
}

/** Tells people of a document whose comment is missing. */
export function announceChange(
  snapshot: Snapshot,
  plan: PlanDocument,
  footer: Footer,
  profile: BoardProfile,
): Change {
  const writes = announce(snapshot, summaryOf(snapshot, plan, footer, profile), profile);
  return {
    outcome: outcomeOfPlan(snapshot),
    writes: [...tagsOff(snapshot, ["planApproved"], profile), ...writes],
  };
}

/** The tags that an interrupted plan still lacks, or that an approval which was taken back had begun to change. */
export function finishPlan(snapshot: Snapshot, record: Entry, profile: BoardProfile): Change {
  const posted = plansOf(snapshot.thread).length > 1 ? "plan-revised" : "plan-created";
  return {
    outcome: snapshot.has("planned") ? "awaiting-approval" : posted,
    writes: [
      ...tagsOff(snapshot, ["planned", "planApproved", "needsClarification", "ready"], profile),
      ...tagsOff(snapshot, hasLeftoverRejection(snapshot, record) ? ["planRejected"] : [], profile),
      ...tagOn(snapshot, "planPendingApproval", profile),
    ],
  };
}
