// Turns a step into the writes that take it.
import type { Pushback, Verdict } from "../contracts/verdict.js";
import type { PlanDocument } from "../plan/schema.js";
import { type BoardProfile, type Change, markOfLastComment, post } from "./change.js";
import { answerChange } from "./explain.js";
import { pauseChange } from "./pause.js";
import { place, tagsOff } from "./placement.js";
import { announceChange, finishPlan, planChange } from "./plan-changes.js";
import type { TaskState } from "./state.js";
import type { Action, HandOver, Judgement, Notice, Split } from "./step.js";
import { finishVerdict, pushbackChange, verdictChange } from "./verdict-changes.js";

/** What to post after a judgement: what the agent gave, or the reason for a pause. `method` names the judge. */
export type Decision =
  | (({ verdict: Verdict } | { plan: PlanDocument } | { pushback: Pushback } | { answer: string }) & {
      method: string;
    })
  | { pause: string };

/** Once a notice says that the plan still waits, an approval tag from before it must not hand the task over. */
function noticeChange(
  state: TaskState,
  { agent, text, offer, isAfterHandOver }: Notice,
  profile: BoardProfile,
): Change {
  const doc = offer && state.thread.reading.fingerprintOf(offer.markdown);
  const comment = post(state, text, { kind: "notice", to: markOfLastComment(state), doc }, profile);
  return {
    outcome: "replied",
    report: agent === "ba" || isAfterHandOver ? "got a reply" : undefined,
    writes: [...tagsOff(state, ["planApproved"]), comment],
  };
}

/** A hand-over and a split need facts from outside the task, so they have their own functions. */
export function writesForAction(
  state: TaskState,
  step: Exclude<Action, HandOver | Split>,
  profile: BoardProfile,
): Change {
  switch (step.type) {
    case "finish":
      return step.milestone.type === "plan" || step.milestone.type === "closing"
        ? finishPlan(state)
        : finishVerdict(state, step.milestone);
    case "announce":
      return announceChange(state, step.plan, step.footer, profile);
    case "notice":
      return noticeChange(state, step, profile);
    case "note": {
      const comment = post(state, step.text, { kind: "note", to: step.key }, profile);
      return { outcome: "replied", report: "got a reply", writes: [comment] };
    }
    case "pause":
      return pauseChange(state, step.agent, step.reason, profile);
  }
}

/** A question about a plan changes nothing, so it never pauses its task. */
export function writesForDecision(
  state: TaskState,
  step: Judgement,
  decision: Decision,
  profile: BoardProfile,
): Change {
  if ("verdict" in decision) return verdictChange(state, decision.verdict, decision.method, profile);
  if ("plan" in decision) return planChange(state, decision.plan, decision.method, profile);
  if ("pushback" in decision) return pushbackChange(state, decision.pushback, decision.method, profile);
  if (step.type !== "explain")
    return pauseChange(state, step.agent, "pause" in decision ? decision.pause : decision.answer, profile);
  if ("answer" in decision) return answerChange(state, step.question, decision, profile);
  const answer = `That question could not be answered. ${decision.pause}`;
  return answerChange(state, step.question, { answer, method: "rules" }, profile);
}

/**
 * The writes that come before the Architect is asked for a plan. Joan's approval tag cannot be meant for a plan that is
 * not written yet. A task that was sent back leaves Development at once, so that nobody starts on it meanwhile.
 */
export function writesBeforePlanning(state: TaskState): Change | undefined {
  const isReturning = state.milestone?.type === "closing";
  const writes = [...tagsOff(state, ["planApproved"]), ...(isReturning ? place(state, "ready") : [])];
  return writes.length > 0
    ? { outcome: "plan-revised", report: "goes back for a revision", writes }
    : undefined;
}
