import { isDeepStrictEqual } from "node:util";
import type { Pushback, Question, Verdict } from "../contracts/verdict.js";
import { parseBlocks } from "../markdown/tree.js";
import type { Footer } from "../thread/footer.js";
import { OPENINGS } from "../thread/openings.js";
import { type Entry, lastRead } from "../thread/thread.js";
import { fruitlessRounds } from "./caps.js";
import {
  type BoardProfile,
  type Change,
  comment,
  move,
  newFooter,
  pauseChange,
  tagOn,
  tagsOff,
  type Write,
} from "./change.js";
import { invalidComment, questionsComment, readQuestionsComment, readyComment } from "./comments.js";
import { planFingerprint } from "./posted-plan.js";
import { PAUSE_REASONS } from "./reasons.js";
import { describeRecommendation, recommendationComment } from "./recommendation-comment.js";
import { answersNeedJudging, hasNews, type Snapshot } from "./snapshot.js";

const TAG_OF_VERDICT = { ready: "ready", questions: "needsClarification", invalid: "invalid" } as const;

type VerdictKind = keyof typeof TAG_OF_VERDICT;

/** Brings the column and tags in line with a verdict: move, tags off, tag on. */
function follow(
  snapshot: Snapshot,
  kind: VerdictKind,
  profile: BoardProfile,
  hasUnjudgedNews = false,
): Write[] {
  const tag = TAG_OF_VERDICT[kind];
  const others = Object.values(TAG_OF_VERDICT).filter((other) => other !== tag);
  return [
    ...(kind === "invalid" ? [] : move(snapshot, "analyse", profile)),
    ...tagsOff(snapshot, hasUnjudgedNews ? others : ["clarificationAnswered", ...others], profile),
    ...tagOn(snapshot, tag, profile),
  ];
}

/** These come off before a verdict on a corrected answer: left on after it, they would have the task planned. */
function withdrawPlan(snapshot: Snapshot, kind: VerdictKind, profile: BoardProfile): Write[] {
  const ready = kind === "ready" ? [] : (["ready"] as const);
  return tagsOff(snapshot, ["planApproved", "planRejected", "planPendingApproval", ...ready], profile);
}

/** A reply that is gibberish settles nothing, so what was asked is still open. */
function openQuestions({ record }: Snapshot, verdict: Exclude<Verdict, { verdict: "ready" }>): Question[] {
  if (verdict.verdict === "unclear") return verdict.questions;
  const asked = record?.kind === "questions" ? readQuestionsComment(record.blocks) : [];
  return asked.length > 0 ? asked : [{ text: `${verdict.reason} What should this task achieve?` }];
}

/** The comment that asks, and what its footer must hold to act on a recommendation later. */
function asking(snapshot: Snapshot, { questions, recommendation }: Pushback): [string, Partial<Footer>] {
  if (!recommendation) return [questionsComment(questions), {}];
  const text = recommendationComment(recommendation, questions);
  const proposal = { req: snapshot.requirements(), doc: planFingerprint(parseBlocks(text)) };
  return [text, { rec: recommendation.kind, ...(recommendation.kind === "split" && proposal) }];
}

function pauseIfFruitless(
  snapshot: Snapshot,
  questions: Question[],
  profile: BoardProfile,
): Change | undefined {
  const rounds = fruitlessRounds(snapshot.thread, questions);
  if (rounds < profile.workflow.maxClarificationRounds) return undefined;
  return pauseChange(snapshot, PAUSE_REASONS.rounds(rounds, questions), profile);
}

/**
 * The Architect's questions, whose answers the Business Analyst then takes into the criteria. The comment comes last,
 * because Ready after questions means that a person has overruled them.
 */
export function pushbackChange(
  snapshot: Snapshot,
  pushback: Pushback,
  method: string,
  profile: BoardProfile,
): Change {
  const [text, fields] = asking(snapshot, pushback);
  const footer = newFooter(snapshot, {
    ...fields,
    kind: "questions",
    input: snapshot.everything(),
    by: method,
  });
  return (
    pauseIfFruitless(snapshot, pushback.questions, profile) ?? {
      outcome: "needs-clarification",
      reason: describeRecommendation(pushback.recommendation),
      writes: [
        ...tagOn(snapshot, "needsClarification", profile),
        ...tagsOff(snapshot, ["planApproved", "planPendingApproval", "ready"], profile),
        comment(snapshot, text, footer, profile),
      ],
    }
  );
}

export function verdictChange(
  snapshot: Snapshot,
  verdict: Verdict,
  method: string,
  profile: BoardProfile,
): Change {
  const isFirstLook = snapshot.column === "todo";
  const post = (kind: VerdictKind, text: string, fields?: Partial<Footer>): Write[] => {
    const basis = {
      read: lastRead(snapshot.thread),
      ...(kind === "ready" && { req: snapshot.requirements() }),
    };
    const footer = newFooter(snapshot, {
      ...fields,
      kind,
      input: snapshot.everything(),
      ...basis,
      by: method,
    });
    const first = answersNeedJudging(snapshot) ? withdrawPlan(snapshot, kind, profile) : [];
    const rest = follow(snapshot, kind, profile).filter(
      (write) => !first.some((done) => isDeepStrictEqual(done, write)),
    );
    return [...first, comment(snapshot, text, footer, profile), ...rest];
  };

  if (verdict.verdict === "ready") {
    const outcome = isFirstLook ? "ready" : "clarified";
    return { outcome, writes: post("ready", readyComment(verdict, outcome)) };
  }
  const questions = openQuestions(snapshot, verdict);
  const pause = pauseIfFruitless(snapshot, questions, profile);
  if (pause) return pause;
  if (verdict.verdict === "invalid" && isFirstLook) {
    return { outcome: "invalid", writes: post("invalid", invalidComment(verdict.reason)) };
  }
  const outcome = isFirstLook ? "needs-clarification" : "needs-more-clarification";
  const recommendation = verdict.verdict === "unclear" ? verdict.recommendation : undefined;
  const writes = post("questions", ...asking(snapshot, { questions, recommendation }));
  return { outcome, reason: describeRecommendation(recommendation), writes };
}

/** The writes that an interrupted verdict still lacks. */
export function finishVerdict(snapshot: Snapshot, record: Entry, profile: BoardProfile): Change {
  if (record.kind === "invalid") return { outcome: "invalid", writes: follow(snapshot, "invalid", profile) };
  if (record.kind === "ready") {
    const outcome = record.text.startsWith(OPENINGS.clarified) ? "clarified" : "ready";
    return { outcome, writes: follow(snapshot, "ready", profile) };
  }
  const writes = follow(snapshot, "questions", profile, hasNews(snapshot, record));
  const wasAsked = snapshot.column === "analyse" && snapshot.has("needsClarification");
  return { outcome: wasAsked ? "awaiting-clarification" : "needs-clarification", writes };
}
