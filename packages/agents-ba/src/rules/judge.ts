import type { Brief, Question, Verdict } from "@joan-agents/core";
import { keywordsOf, shared } from "../text/words.js";
import { agreementOf } from "./agreement.js";
import { findGaps, isComplete } from "./gaps.js";
import { whyInvalid } from "./gibberish.js";
import { type Reading, readTask } from "./reading.js";
import { scoreOf } from "./score.js";
import { isTestable } from "./statements.js";
import { subjectOf } from "./thread/answer.js";
import { replay } from "./thread/replay.js";
import { type Gap, isAboutPassage, keyOf } from "./topics.js";

const MOST_QUESTIONS = 5;
/** Questions that the text did not prompt only fill a list up to this length. */
const SHORT_LIST = 3;

const isRoutine = ({ topic }: Gap): boolean => topic === "scope" || topic === "edge" || topic === "audience";

function firstRound(gaps: Gap[], isEnough: boolean): Gap[] {
  if (isEnough) return gaps.filter(({ blocks }) => blocks);
  return gaps.filter((gap, index) => index < SHORT_LIST || !isRoutine(gap));
}

/** Whether the description, as it reads now, answers a question that the rules did not ask. */
function describes(reading: Reading, question: Gap): boolean {
  const subject = subjectOf(question);
  const needed = Math.max(2, subject.size / 2);
  const statements = [...reading.listed, ...reading.demands].filter(isTestable);
  return statements.some((text) => shared(subject, keywordsOf(text)) >= needed);
}

/** The questions that no edit has dealt with, and the loose ends that an edit has brought in. */
function nextRound(asked: Gap[], gaps: Gap[], reading: Reading, isEnough: boolean): Gap[] {
  const current = new Map(gaps.map((gap) => [keyOf(gap), gap]));
  const unmended = asked.flatMap((question) => {
    if (question.topic === "other") return describes(reading, question) ? [] : question;
    const gap = current.get(keyOf(question));
    return gap && (gap.blocks || !isEnough) ? gap : [];
  });
  // An edit can also take the criteria away. What others asked stands in for them.
  const mayAskOutcome = !isEnough && asked.every(({ topic }) => topic !== "other");
  const isNew = ({ topic, blocks }: Gap): boolean =>
    topic === "outcome" ? mayAskOutcome : blocks === true && isAboutPassage(topic);
  return [...unmended, ...gaps.filter(isNew)];
}

const asQuestion = ({ text, suggestion }: Gap): Question => (suggestion ? { text, suggestion } : { text });

/** The verdict of the rules, which depends on the brief alone. Its score is 0.5 or more exactly when it is ready. */
export function judge({ task, thread }: Brief, scorer: (reading: Reading) => number = scoreOf): Verdict {
  const reason = whyInvalid(task.title, task.description);
  if (reason) return { verdict: "invalid", score: 0, reason };

  const reading = readTask(task);
  const evidence = scorer(reading);
  const isEnough = isComplete(reading) || (reading.technical && reading.english && evidence >= 0.5);
  const gaps = findGaps(reading);
  const { asked, answers } = replay(thread, gaps, reading);
  const due = asked.length === 0 ? firstRound(gaps, isEnough) : nextRound(asked, gaps, reading, isEnough);
  const open = [...new Map(due.map((gap) => [keyOf(gap), gap]))].filter(([key]) => !answers.has(key));

  if (open.length > 0) {
    const questions = open.slice(0, MOST_QUESTIONS).map(([, gap]) => asQuestion(gap));
    return { verdict: "unclear", score: evidence < 0.5 ? evidence : evidence / 2, questions };
  }
  const floor = reading.listed.length > 0 ? 0.75 : evidence < 0.5 ? 0.5 : 0;
  const agreement = agreementOf(reading, [...answers.values()]);
  return { verdict: "ready", score: floor + (1 - floor) * evidence, ...agreement };
}
