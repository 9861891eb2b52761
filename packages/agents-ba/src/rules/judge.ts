import type { Brief, Question, Verdict } from "@joan-agents/core";
import { agreementOf } from "./agreement.js";
import { findGaps } from "./gaps.js";
import { whyInvalid } from "./gibberish.js";
import { readTask } from "./reading.js";
import { evidenceOf } from "./score.js";
import { replay, type Standing } from "./thread/replay.js";
import { type Gap, keyOf } from "./topics.js";

const MOST_QUESTIONS = 5;

function openGaps(gaps: Gap[], { rounds, answers, remarks }: Standing): Gap[] {
  const fromOthers = (rounds.at(-1) ?? []).filter(({ topic }) => topic === "other");
  // What a model asked stands in for our general questions.
  const modelAsked = rounds.flat().some(({ topic }) => topic === "other");
  // A blank that is filled in is a result, as it would be in the description.
  const hasResult =
    remarks.length > 0 ||
    [...answers.values()].some(({ gap, statements }) => gap.topic === "placeholder" && statements.length > 0);
  const isDue = ({ topic }: Gap): boolean =>
    topic === "outcome"
      ? !hasResult && !modelAsked
      : !(modelAsked && (topic === "symptom" || topic === "steps"));
  const due = new Map([...fromOthers, ...gaps.filter(isDue)].map((gap) => [keyOf(gap), gap]));
  return [...due].flatMap(([key, gap]) => (answers.has(key) ? [] : gap));
}

const asQuestion = ({ text, suggestion }: Gap): Question => (suggestion ? { text, suggestion } : { text });

/** The verdict of the rules, which depends on the brief alone. Its score is 0.5 or more exactly when it is ready. */
export function judge(brief: Brief): Verdict {
  const reason = whyInvalid(brief.task.title, brief.task.description);
  if (reason) return { verdict: "invalid", score: 0, reason };

  const reading = readTask(brief.task);
  const gaps = findGaps(reading);
  const standing = replay(brief, gaps, reading);
  const questions = openGaps(gaps, standing).slice(0, MOST_QUESTIONS).map(asQuestion);
  const evidence = evidenceOf(reading);
  if (questions.length > 0) return { verdict: "unclear", score: 0.49 * evidence, questions };
  return { verdict: "ready", score: 0.5 + 0.5 * evidence, ...agreementOf(reading, gaps, standing) };
}
