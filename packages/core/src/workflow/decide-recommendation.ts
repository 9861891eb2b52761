// The steps that only a recommendation has. The model reads the replies to it, so code handles only the approval of
// a split, and caps how often the same advice is given.
import { codeSpan } from "../markdown/safe.js";
import { APPROVE_SPLIT } from "../thread/commands.js";
import { replyKey } from "../thread/decode.js";
import type { Offer, VerdictEvent } from "../thread/events.js";
import { unreadReplies, wasEditedSince } from "./changes-since.js";
import { paragraphs, remarksSection } from "./comments.js";
import { noticeOf } from "./notices.js";
import { findPartErrors } from "./parts.js";
import { editAfter, objectionsTo, remarksOn, validApproval } from "./proposal.js";
import { readRecommendation } from "./recommendation-comment.js";
import type { SplitProposal, TaskState } from "./state.js";
import type { Step } from "./step.js";

const RESTRICTED =
  "This task is restricted, and its parts would be open to the whole board, so they were not created. Add them by hand.";

const offerOf = ({ text, blocks, comment }: VerdictEvent): Offer => ({
  markdown: text,
  blocks,
  changedAt: comment.editedAt,
});

/** The step of a split that is approved or under way. Once it has started, nothing that is said later stops it. */
function splitStep(state: TaskState, split: SplitProposal): Step | undefined {
  const offer = offerOf(split.event);
  const started = split.started?.isAsOffered(offer) ? split.started : undefined;
  // Each new task is judged without this thread, so it must carry what the team wrote about the split.
  const remarks = remarksSection(
    "The team also wrote this about the split",
    remarksOn(split).filter(({ index }) => !started || index < started.index),
  );
  const parts = (readRecommendation(split.event)?.parts ?? []).map((part) => ({
    ...part,
    description: paragraphs(part.description, remarks),
  }));
  if (started && !state.task.restricted) return { type: "split", agent: "ba", parts };

  const approval = validApproval(split);
  if (!approval || wasEditedSince(split.event)) return undefined;
  const edit = editAfter(split, offer, approval);
  if (edit) return { ...noticeOf(state, split, [edit]), offer };
  if (state.task.restricted) return { type: "notice", agent: "ba", text: RESTRICTED };
  const errors = findPartErrors(parts);
  if (errors.length === 0) return { type: "split", agent: "ba", parts, approver: approval.comment.author };
  const text = `The split cannot be made as it reads now. ${errors.join(" ")} Fix it, then comment \`${APPROVE_SPLIT}\` again.`;
  return { type: "notice", agent: "ba", text };
}

function isRepeat({ sincePause: { verdicts } }: TaskState): boolean {
  const [earlier, later] = verdicts.slice(-2).map((verdict) => {
    const advice = readRecommendation(verdict);
    return (
      advice && JSON.stringify([advice.kind, advice.tasks.toSorted(), advice.parts.map(({ title }) => title)])
    );
  });
  return later !== undefined && later === earlier;
}

/** After the same advice twice, more replies would only pay for it a third time. */
function waitForPerson({ notes, workflow }: TaskState, verdict: VerdictEvent): Step {
  const key = replyKey("repeated-advice", verdict.comment);
  const accept = verdict.recommends === "split" ? `comment \`${APPROVE_SPLIT}\`` : "close the task";
  const text =
    "The agents have given this advice twice, so a person must decide, and further comments will not start a new analysis. " +
    "To have it analysed again, edit its description.\n\n" +
    `To follow the advice, ${accept}. To have the task planned as it is, tag it ${codeSpan(workflow.tags.ready)}.`;
  return notes.has(key) ? { type: "wait", agent: "ba" } : { type: "note", agent: "ba", key, text };
}

/** `undefined` when the task goes on as after any other questions. */
export function decideForRecommendation(state: TaskState, verdict: VerdictEvent): Step | undefined {
  const { split } = state;
  if (!verdict.recommends) return undefined;
  if (split?.done) return { type: "ignore", state: "outside" };
  const step = split && splitStep(state, split);
  if (step) return step;
  if (!state.has("needsClarification") || wasEditedSince(verdict)) return undefined;

  const hasReplies = unreadReplies(state, verdict).length > 0;
  if (hasReplies && !isRepeat(state)) return undefined;
  const objections = split ? objectionsTo(split) : [];
  if (split && objections.length > 0) return noticeOf(state, split, objections);
  return hasReplies ? waitForPerson(state, verdict) : undefined;
}
