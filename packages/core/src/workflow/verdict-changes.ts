import type { AgentRole } from "../contracts/agent.js";
import type { Pushback, Question, Verdict } from "../contracts/verdict.js";
import { readQuestions } from "../questions/list.js";
import { recordBasis } from "../thread/basis.js";
import type { VerdictEvent } from "../thread/events.js";
import { OPENINGS } from "../thread/openings.js";
import { type BoardProfile, type Change, post, type Write } from "./change.js";
import { answersNeedJudging, isOutdated, unreadReplies, wasEditedSince } from "./changes-since.js";
import { hintComment, invalidComment, questionsComment, readyComment } from "./comments.js";
import type { TagNames } from "./options.js";
import { pauseChange } from "./pause.js";
import { place, tagOn, tagsOff } from "./placement.js";
import { answersOf, hintKey, numbered, settleNothing } from "./questions.js";
import { PAUSE_REASONS } from "./reasons.js";
import { describeRecommendation, recommendationComment } from "./recommendation-comment.js";
import { roundsWithoutProgress } from "./rounds.js";
import type { TaskState } from "./state.js";

/** A reply that is gibberish settles nothing, so what was asked is still open. */
function openQuestions(
  { milestone }: TaskState,
  verdict: Exclude<Verdict, { verdict: "ready" }>,
): Question[] {
  if (verdict.verdict === "unclear") return verdict.questions;
  const asked = milestone?.type === "questions" ? readQuestions(milestone.blocks) : [];
  return asked.length > 0 ? asked : [{ text: `${verdict.reason} What should this task achieve?` }];
}

/** The comment that asks. The footer of a split has its fingerprint, so that an edit after the approval is noticed. */
function postQuestions(
  state: TaskState,
  { questions, recommendation }: Pushback,
  author: { from: AgentRole; by: string },
  profile: BoardProfile,
): Write {
  const { reading } = state.thread;
  const list = numbered(state, questions);
  const text = recommendation ? recommendationComment(recommendation, list) : questionsComment(list);
  const rec = recommendation?.kind;
  const doc = rec === "split" ? reading.fingerprintOf(text) : undefined;
  return post(state, text, { kind: "questions", ...recordBasis(reading), rec, doc, ...author }, profile);
}

function pauseIfNoProgress(
  state: TaskState,
  from: AgentRole,
  questions: Question[],
  profile: BoardProfile,
): Change | undefined {
  const rounds = roundsWithoutProgress(state, questions);
  if (rounds < state.workflow.maxClarificationRounds) return undefined;
  return pauseChange(state, from, PAUSE_REASONS.rounds(rounds, questions), profile);
}

/**
 * The Architect's questions, whose answers then go to the Business Analyst. The comment comes last, because a Ready
 * tag after questions means that a person has overruled them.
 */
export function pushbackChange(
  state: TaskState,
  pushback: Pushback,
  by: string,
  profile: BoardProfile,
): Change {
  return (
    pauseIfNoProgress(state, "architect", pushback.questions, profile) ?? {
      outcome: "needs-clarification",
      reason: describeRecommendation(pushback.recommendation),
      writes: [
        ...tagOn(state, "needsClarification"),
        ...tagsOff(state, ["planApproved", "planPendingApproval", "ready"]),
        postQuestions(state, pushback, { from: "architect", by }, profile),
      ],
    }
  );
}

/**
 * The comment, and then the column and tags. When a corrected answer is judged, the plan's tags come off first: left
 * on after a crash, they would have the task planned whatever the verdict says.
 */
function writesOfVerdict(state: TaskState, kind: VerdictEvent["type"], comment: Write): Write[] {
  const planTags: (keyof TagNames)[] = ["planApproved", "planRejected", "planPendingApproval"];
  if (kind !== "ready") planTags.push("ready");
  const first = answersNeedJudging(state) ? planTags : [];
  return [...tagsOff(state, first), comment, ...place(state, kind, first)];
}

/** When the rules would only repeat their questions to replies that settle nothing, they post a hint. It does not count toward a pause. */
function hintChange(state: TaskState, questions: Question[], profile: BoardProfile): Change | undefined {
  const { milestone: asked } = state;
  if (asked?.type !== "questions" || wasEditedSince(asked) || state.notes.has(hintKey(asked)))
    return undefined;
  const open = readQuestions(asked.blocks);
  const replies = unreadReplies(state, asked);
  const isRepeat =
    `${numbered(state, questions).map(({ number }) => number)}` === `${open.map(({ number }) => number)}`;
  if (!isRepeat || replies.length === 0 || !settleNothing(state, asked, replies)) return undefined;
  return {
    outcome: "needs-more-clarification",
    writes: [
      post(state, hintComment(open), { kind: "note", to: hintKey(asked) }, profile),
      ...place(state, "questions"),
    ],
  };
}

export function verdictChange(state: TaskState, verdict: Verdict, by: string, profile: BoardProfile): Change {
  const isFirstLook = state.column === "todo";
  const writesOf = (kind: "ready" | "invalid", text: string): Write[] =>
    writesOfVerdict(
      state,
      kind,
      post(state, text, { kind, ...recordBasis(state.thread.reading), by }, profile),
    );

  if (verdict.verdict === "ready") {
    const outcome = isFirstLook ? "ready" : "clarified";
    return { outcome, writes: writesOf("ready", readyComment(verdict, outcome, answersOf(state))) };
  }
  const questions = openQuestions(state, verdict);
  const hint = by === "rules" && hintChange(state, questions, profile);
  if (hint) return hint;
  const pause = pauseIfNoProgress(state, "ba", questions, profile);
  if (pause) return pause;
  if (verdict.verdict === "invalid" && isFirstLook)
    return { outcome: "invalid", writes: writesOf("invalid", invalidComment(verdict.reason)) };

  const recommendation = verdict.verdict === "unclear" ? verdict.recommendation : undefined;
  const comment = postQuestions(state, { questions, recommendation }, { from: "ba", by }, profile);
  return {
    outcome: isFirstLook ? "needs-clarification" : "needs-more-clarification",
    reason: describeRecommendation(recommendation),
    writes: writesOfVerdict(state, "questions", comment),
  };
}

/** The writes that an interrupted verdict still lacks. */
export function finishVerdict(state: TaskState, verdict: VerdictEvent): Change {
  const { type, text } = verdict;
  if (type === "invalid") return { outcome: "invalid", writes: place(state, type) };
  if (type === "ready")
    return {
      outcome: text.startsWith(OPENINGS.clarified) ? "clarified" : "ready",
      writes: place(state, type),
    };
  // Joan's tag for an answer stays on until that answer has been judged.
  const writes = place(state, type, isOutdated(state, verdict) ? ["clarificationAnswered"] : []);
  const wasAsked = state.column === "analyse" && state.has("needsClarification");
  return { outcome: wasAsked ? "awaiting-clarification" : "needs-clarification", writes };
}
