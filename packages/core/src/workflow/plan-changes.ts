import { isDeepStrictEqual } from "node:util";
import type { Author } from "../contracts/task.js";
import { splitToFit } from "../markdown/fit.js";
import { codeSpan } from "../markdown/safe.js";
import { parseBlocks } from "../markdown/tree.js";
import { withBlock, withoutBlock } from "../plan/description-block.js";
import { parsePlan } from "../plan/parse.js";
import { planFileName, renderPlan } from "../plan/render.js";
import type { PlanDocument } from "../plan/schema.js";
import { digest } from "../thread/fingerprint.js";
import { type Footer, withFooter } from "../thread/footer.js";
import { type Entry, lastSeen } from "../thread/thread.js";
import { hasLeftoverRejection, type Objection } from "./approval.js";
import { plansOf } from "./caps.js";
import {
  type BoardProfile,
  type Change,
  comment,
  commentRoom,
  move,
  newFooter,
  pauseChange,
  tagOn,
  tagsOff,
  type Write,
} from "./change.js";
import {
  closingComment,
  type Drift,
  planComment,
  planPartComment,
  REPLIES,
  wholePlanComment,
} from "./comments.js";
import { planFingerprint } from "./posted-plan.js";
import { PAUSE_REASONS } from "./reasons.js";
import type { Snapshot } from "./snapshot.js";

const PART_HEADING_ROOM = 40;

function outcomeOfPlan({ record }: Snapshot): "plan-created" | "plan-revised" {
  return record?.kind === "plan" ? "plan-revised" : "plan-created";
}

/** The plan comment, then the tags. */
function announce(snapshot: Snapshot, text: string, footer: Footer, profile: BoardProfile): Write[] {
  // Whatever the last read showed: an approval tag that is on by now was meant for an earlier revision.
  const approvalOff: Write[] = profile.hasApprovalTag
    ? [{ type: "remove-tag", tag: profile.rules.tags.planApproved }]
    : [];
  return [
    comment(snapshot, text, footer, profile),
    ...approvalOff,
    ...tagsOff(snapshot, ["needsClarification", "ready", "planRejected"], profile),
    ...tagOn(snapshot, "planPendingApproval", profile),
  ];
}

function summaryOf({ task }: Snapshot, plan: PlanDocument, footer: Footer, profile: BoardProfile): string {
  const place = footer.parts
    ? "in the numbered comments above"
    : `attached as ${codeSpan(planFileName(task.id))}`;
  return planComment(plan, place, commentRoom(profile));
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

/** Posts a new plan or a revision: the document first, since the comment can be made again from it. */
export function planChange(
  snapshot: Snapshot,
  draft: PlanDocument,
  method: string,
  profile: BoardProfile,
): Change {
  const markdown = renderPlan(draft);
  const blocks = parseBlocks(markdown);
  const { plan, faults } = parsePlan(blocks);
  if (!plan) return pauseChange(snapshot, PAUSE_REASONS.faultyResult(faults), profile);

  const inThread = profile.documents !== "readable";
  const whole = wholePlanComment(markdown);
  const room = commentRoom(profile);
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
    saw: lastSeen(snapshot.thread),
    after: snapshot.has("planRejected") ? "rejection" : undefined,
    parts: inThread ? pieces.length : undefined,
    by: method,
  });
  const content = `${withFooter(markdown, footer)}\n`;
  const attach: Write = { type: "put-document", name: planFileName(snapshot.task.id), content };
  const text = footer.parts === 0 ? whole : summaryOf(snapshot, plan, footer, profile);
  return {
    outcome: outcomeOfPlan(snapshot),
    writes: [
      ...(profile.documents === "none" ? [] : [attach]),
      ...postParts(snapshot, pieces, footer, profile),
      ...announce(snapshot, text, footer, profile),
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
  const writes = announce(snapshot, summaryOf(snapshot, plan, footer, profile), footer, profile);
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

/** Once a reply says that the plan still waits, an approval tag from before it must not hand the task over. */
export function replyChange(
  snapshot: Snapshot,
  { reason, key, doc }: Objection,
  profile: BoardProfile,
): Change {
  const reply = comment(
    snapshot,
    REPLIES[reason],
    newFooter(snapshot, { kind: "reply", input: key, doc }),
    profile,
  );
  return { outcome: "replied", writes: [...tagsOff(snapshot, ["planApproved"], profile), reply] };
}

/** The approval starts a hand-over and the closing comment ends it, so that comment is the last write. */
export function handOverChange(
  snapshot: Snapshot,
  { plan, approver }: { plan: PlanDocument; approver: Author | undefined },
  drift: Drift,
  profile: BoardProfile,
): Change {
  const description = withBlock(snapshot.task.description, plan);
  const { descriptionLength } = profile.limits;
  if (description.length > descriptionLength) {
    return pauseChange(snapshot, PAUSE_REASONS.descriptionFull(descriptionLength), profile);
  }
  if (withoutBlock(description) === description) {
    return pauseChange(snapshot, PAUSE_REASONS.descriptionUnreadable, profile);
  }
  const footer = newFooter(snapshot, { kind: "closing", input: snapshot.requirements() });
  return {
    outcome: "plan-approved",
    writes: [
      ...(description === snapshot.task.description
        ? []
        : [{ type: "set-description", description } as const]),
      ...tagsOff(snapshot, ["needsClarification", "ready", "planRejected", "planPendingApproval"], profile),
      ...tagOn(snapshot, "planned", profile),
      ...move(snapshot, "development", profile),
      ...tagsOff(snapshot, ["planApproved"], profile),
      comment(snapshot, closingComment(plan, approver, drift), footer, profile),
    ],
  };
}
