import { withChecklist } from "../plan/checklist.js";
import { withoutBlock } from "../plan/description-block.js";
import { planDifferences } from "../plan/differences.js";
import { withoutTicks } from "../thread/decode.js";
import { type BoardProfile, type Change, markOfLastComment, post } from "./change.js";
import { type Caveats, closingComment } from "./comments.js";
import { plannedSubtasks } from "./earlier-plan.js";
import { refusalsAtHandOver } from "./notices.js";
import { pauseChange } from "./pause.js";
import { place, tagsOff } from "./placement.js";
import { remarksOn } from "./proposal.js";
import { answersOf } from "./questions.js";
import { PAUSE_REASONS } from "./reasons.js";
import type { TaskState } from "./state.js";
import type { HandOver } from "./step.js";

/** The approval starts a hand-over and the closing comment ends it, so that comment is the last write. */
export function handOverChange(
  state: TaskState,
  { plan, offer, approver }: HandOver,
  caveats: Caveats,
  profile: BoardProfile,
): Change {
  const description = withChecklist(state.task.description, plan, plannedSubtasks(state));
  const { descriptionLength } = profile.limits;
  if (description.length > descriptionLength)
    return pauseChange(state, "architect", PAUSE_REASONS.descriptionFull(descriptionLength), profile);
  if (withoutBlock(description) === description)
    return pauseChange(state, "architect", PAUSE_REASONS.descriptionUnreadable, profile);

  const posted = state.plan?.event;
  const isEdited = posted && !posted.isFromJoan && !posted.isAsOffered(offer);
  const differences = isEdited ? planDifferences(plan, offer.items) : [];
  const remarks = state.plan ? remarksOn(state.plan) : [];
  const text = closingComment(
    { plan, approver, remarks, answers: answersOf(state), differences, refusals: refusalsAtHandOver(state) },
    caveats,
  );
  const doc = state.thread.reading.fingerprintOf(withoutTicks(offer.markdown));
  return {
    outcome: "plan-approved",
    writes: [
      ...(description === state.task.description ? [] : [{ type: "set-description", description } as const]),
      ...place(state, "closing"),
      ...tagsOff(state, ["planApproved"]),
      post(state, text, { kind: "closing", doc, to: markOfLastComment(state) }, profile),
    ],
  };
}
