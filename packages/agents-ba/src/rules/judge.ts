import { type Brief, listedCriteria, type Question, type Verdict } from "@joan-agents/core";
import { isChore, questionState } from "@joan-agents/core/internal";
import { shorten } from "../text/words.js";
import { expectedResult } from "./criteria.js";
import { isTemplate } from "./form.js";
import { findGaps, gapOf, RESULT } from "./gaps.js";
import { whyInvalid } from "./gibberish.js";
import { evidenceOf } from "./score.js";
import { type ParsedTask, parseTask } from "./task.js";

/** The limits of a verdict. */
const MAX_QUESTIONS = 5;
const MAX_CRITERIA = 30;
const MAX_CRITERION_LENGTH = 1000;

/** The gaps that no reply has settled, after any questions of a model's that are still open. */
function openQuestions(gaps: Question[], thread: Brief["thread"]): Question[] {
  const { open, replies } = questionState(thread);
  const settled = new Set(replies.flatMap(({ questions }) => questions).map(gapOf));
  const asked = thread.flatMap(({ questions = [] }) => questions);
  // What a model asked takes the place of the general question for a result.
  if (asked.some((question) => !gapOf(question))) settled.add(RESULT);
  const distinct = new Map(gaps.map((question) => [gapOf(question), question]));
  const ours = [...distinct]
    .filter(([gap]) => !settled.has(gap))
    // A question is asked again in its first words, by which it keeps its number.
    .map(([gap, question]) => asked.findLast((earlier) => gapOf(earlier) === gap) ?? question);
  return [...open.filter((question) => !gapOf(question)), ...ours]
    .slice(0, MAX_QUESTIONS)
    .map(({ text, suggestion }) => ({ text, ...(suggestion && { suggestion }) }));
}

/** What people listed or labelled. Where that is not all that they asked for, the first criterion points at the task. */
function criteriaOf({ listed, lines }: ParsedTask, fromComments: string[], hasAnswers: boolean): string[] {
  const expected = expectedResult(lines);
  const own = [...listed.filter((text) => !isTemplate(text)), ...expected.criteria, ...fromComments];
  const pointer = `The change is made as the task describes${hasAnswers ? ", and as the answers say" : ""}.`;
  const needsPointer = own.length === 0 || (!expected.isWhole && listed.length === 0);
  const criteria = [...new Set(needsPointer ? [pointer, ...own] : own)];
  const rest = `The ${criteria.length - MAX_CRITERIA + 1} further points in the task and its thread also hold.`;
  const fitting = criteria.length > MAX_CRITERIA ? [...criteria.slice(0, MAX_CRITERIA - 1), rest] : criteria;
  return fitting.map((text) => shorten(text, MAX_CRITERION_LENGTH));
}

/** The verdict of the rules, which depends on the brief alone. Its score is 0.5 or more exactly when it is ready. */
export function judge({ task, thread }: Brief): Verdict {
  const reason = whyInvalid(task.title, task.description);
  if (reason) return { verdict: "invalid", score: 0, reason };

  const parsed = parseTask(task);
  const fromComments = thread.flatMap(({ kind, text }) => (kind === "person" ? listedCriteria(text) : []));
  // The long body of a chore is mostly pasted release notes, whose loose ends are someone else's.
  const isPasted = isChore(task.title) && parsed.listed.length === 0 && parsed.sentences.length > 3;
  const gaps = isPasted ? [] : findGaps(parsed, !isChore(task.title) && fromComments.length === 0);
  const questions = openQuestions(gaps, thread);
  const evidence = evidenceOf(parsed);
  if (questions.length > 0) return { verdict: "unclear", score: 0.49 * evidence, questions };

  const hasAnswers = questionState(thread).replies.some((reply) => reply.questions.length > 0);
  const criteria = criteriaOf(parsed, fromComments, hasAnswers);
  return { verdict: "ready", score: 0.5 + 0.5 * evidence, criteria, assumptions: [] };
}
