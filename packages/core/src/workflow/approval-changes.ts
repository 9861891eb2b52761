import { withBlock, withoutBlock } from "../plan/description-block.js";
import type { Objection } from "./approval.js";
import {
  type BoardProfile,
  type Change,
  comment,
  move,
  newFooter,
  pauseChange,
  tagOn,
  tagsOff,
} from "./change.js";
import { type Caveats, closingComment, REPLIES } from "./comments.js";
import { planFingerprint, postedPlan } from "./posted-plan.js";
import { PAUSE_REASONS } from "./reasons.js";
import type { Snapshot } from "./snapshot.js";
import type { HandOver } from "./step.js";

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
  handOver: HandOver,
  caveats: Caveats,
  profile: BoardProfile,
): Change {
  const description = withBlock(snapshot.task.description, handOver.plan);
  const { descriptionLength } = profile.limits;
  if (description.length > descriptionLength) {
    return pauseChange(snapshot, PAUSE_REASONS.descriptionFull(descriptionLength), profile);
  }
  if (withoutBlock(description) === description) {
    return pauseChange(snapshot, PAUSE_REASONS.descriptionUnreadable, profile);
  }
  const posted = snapshot.record && postedPlan(snapshot, snapshot.record);
  const footer = newFooter(snapshot, {
    kind: "closing",
    input: snapshot.requirements(),
    doc: posted && planFingerprint(posted.blocks),
  });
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
      comment(snapshot, closingComment(handOver, caveats), footer, profile),
    ],
  };
}
