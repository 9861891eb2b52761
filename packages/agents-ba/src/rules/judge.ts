import type { Brief, Verdict } from "@joan-agents/core";
import { keywordsOf, shared } from "../text/words.js";
import { agreementOf } from "./agreement.js";
import { findGaps, isComplete } from "./gaps.js";
import { whyInvalid } from "./gibberish.js";
import { isTestable, type Reading, readTask } from "./reading.js";
import { scoreOf } from "./score.js";
import { replay, subjectOf } from "./thread.js";
import { type Gap, isAboutPassage, keyOf } from "./topics.js";

const MOST_QUESTIONS = 5;

/** Whether an edit to the description has dealt with a question. `gaps` are those of the text as it is now. */
function isMended(question: Gap, gaps: Map<string, Gap>, reading: Reading, isEnough: boolean): boolean {
  if (question.topic !== "other") {
    const gap = gaps.get(keyOf(question));
    return !gap || (isEnough && !gap.blocks);
  }
  const subject = subjectOf(question);
  const needed = Math.max(2, subject.size / 2);
  const statements = [...reading.listed, ...reading.demands].filter(isTestable);
  return statements.some((text) => shared(subject, keywordsOf(text)) >= needed);
}

/** The verdict of the rules. It depends on the brief alone. */
export function judge({ task, thread }: Brief): Verdict {
  const reason = whyInvalid(task.title, task.description);
  if (reason) return { verdict: "invalid", score: 0, reason };

  const reading = readTask(task);
  const evidence = scoreOf(reading);
  const isListed = reading.listed.some(isTestable);
  const isEnough = isListed || (reading.technical && reading.english ? evidence >= 0.5 : isComplete(reading));
  const gaps = new Map(findGaps(reading).map((gap) => [keyOf(gap), gap]));
  const { asked, answers } = replay(thread, [...gaps.values()], reading);

  // After the first round, only a blocking gap that an edit brought in is new: the rest had their chance.
  const candidates =
    asked.length === 0
      ? [...gaps.values()].filter((gap) => gap.blocks || !isEnough)
      : [
          ...asked.filter((question) => !isMended(question, gaps, reading, isEnough)),
          ...[...gaps.values()].filter((gap) => gap.blocks && isAboutPassage(gap.topic)),
        ];
  const open = [...new Set(candidates.map(keyOf))]
    .filter((key) => !answers.has(key))
    .flatMap((key) => gaps.get(key) ?? asked.find((question) => keyOf(question) === key) ?? []);

  if (open.length > 0) {
    const questions = open
      .slice(0, MOST_QUESTIONS)
      .map(({ text, suggestion }) => ({ text, ...(suggestion && { suggestion }) }));
    return { verdict: "unclear", score: evidence < 0.5 ? evidence : evidence / 2, questions };
  }
  const floor = isListed ? 0.75 : evidence < 0.5 ? 0.5 : 0;
  return {
    verdict: "ready",
    score: floor + (1 - floor) * evidence,
    ...agreementOf(reading, [...answers.values()]),
  };
}
