import type { Brief } from "@joan-agents/core";
import { passagesOf } from "../../text/passages.js";
import { addedSince } from "../gaps.js";
import type { Reading } from "../reading.js";
import { isTestable } from "../results.js";
import { type Gap, gapOf, keyOf } from "../topics.js";
import { type Answer, settles } from "./answer.js";
import { splitByQuestion } from "./numbering.js";
import { answersInDescription, answersInProse, readProse } from "./prose.js";
import { readReply } from "./reply.js";

/** Where the conversation stands. */
export interface Standing {
  /** The lists of questions, oldest first. */
  rounds: Gap[][];
  /** By `keyOf` the question. */
  answers: Map<string, Answer>;
  /** Results that people gave beside their answers. */
  remarks: string[];
}

/** Replies point at a question by one digit. */
const MOST_NUMBERED = 9;

/** Where a description goes over to a reply: at a label, at "1:" unless that numbers a labelled list, or at "1. yes". */
const REPLY_OPENING = new RegExp(
  [
    "^[#*_ ]{0,8}(?:answers?|clarifications?|replies)[*_ ]{0,3}(?::|$)",
    "^(?<!(?::|steps|reproduce|criteria)[\\s*]{1,6}|^[QA]?\\d:.{0,300}\\s{1,4})[*_]{0,2}[QA]?[1-9](?:-[1-9])?:",
    "^[*_]{0,2}(?:[1-9][.)]?[*_]{0,2} (?:yes|no|ok)\\b(?! [a-z])|(?:[1-9][.)] )?(?:your call|up to you|yes to all)\\b)",
    "^1[.)] (?=.{1,300} 2[.)] |(?:.{1,300}\\r?\\n){1,4}[2-5][.)] (?:yes|no|your call)\\b(?! [a-z]))",
  ].join("|"),
  "im",
);

function readComment(
  comment: string,
  asked: Gap[],
  open: Gap[],
  reading: Reading,
): { answers: Answer[]; remarks: string[] } {
  const { numbered, rest } = splitByQuestion(comment, asked);
  const replies = [...numbered].map(([number, text]) => ({
    gap: asked[number - 1],
    ...readReply(passagesOf(text), true),
  }));
  const aimed = replies.flatMap(({ gap, ...reply }) => (gap && settles(gap, reply) ? { gap, ...reply } : []));
  const unnamed = open.filter((gap) => !numbered.has(asked.indexOf(gap) + 1));
  const prose = readProse(rest, reading);
  const whole = numbered.size > 0 ? readProse(comment, reading) : prose;
  // What stands under one number can still fill another question's blank, or set out criteria.
  const inPassing = unnamed.filter(({ topic }) => whole.listed.length > 0 || topic === "placeholder");
  const answers = [
    ...answersInProse({ ...whole, stance: "none" }, inPassing, reading.title, false),
    ...answersInProse(prose, unnamed, reading.title, numbered.size === 0),
    ...aimed,
  ];
  const surplus = replies.flatMap(({ gap, statements }) => (gap ? [] : statements.filter(isTestable)));
  return {
    answers,
    remarks: [...whole.listed, ...(answers.length > 0 ? [...prose.results, ...surplus] : [])],
  };
}

/** A reply in the description has no date. It is to the first round whose settled questions were not asked again. */
function replyInDescription(description: string, { rounds }: Standing, reading: Reading): Answer[] {
  const start = description.search(REPLY_OPENING);
  for (const [index, asked] of start < 0 ? [] : rounds.entries()) {
    const { answers } = readComment(description.slice(start), asked, asked, reading);
    const askedAgain = new Set(rounds[index + 1]?.map(keyOf));
    if (answers.length > 0 && !answers.some(({ gap }) => askedAgain.has(keyOf(gap)))) return answers;
  }
  return [];
}

/** Goes through a thread in order, where each comment answers the round before it, and then through the description. */
export function replay({ task, thread }: Brief, gaps: Gap[], reading: Reading): Standing {
  const standing: Standing = { rounds: [], answers: new Map(), remarks: [] };
  const { rounds, answers, remarks } = standing;
  const isOpen = (gap: Gap): boolean => !answers.has(keyOf(gap));
  const record = (found: Answer[]): void => {
    for (const answer of found) answers.set(keyOf(answer.gap), answer);
  };

  for (const { kind, text, questions = [] } of thread) {
    if (kind === "questions") rounds.push(questions.slice(0, MOST_NUMBERED).map(gapOf));
    if (kind !== "person") continue;
    const asked = rounds.at(-1);
    if (asked) {
      const comment = readComment(text, asked, asked.filter(isOpen), reading);
      record(comment.answers);
      remarks.push(...comment.remarks);
    } else {
      // Before anything is asked, a comment counts only when it sets out criteria.
      const prose = readProse(text, reading);
      if (prose.listed.length > 0)
        record(answersInProse({ ...prose, stance: "none" }, gaps, reading.title, false));
      remarks.push(...prose.listed);
    }
  }
  record(replyInDescription(task.description, standing, reading).filter(({ gap }) => isOpen(gap)));
  for (const gap of rounds.flat().filter(isOpen)) {
    const statements = addedSince(gap, reading);
    if (statements.length > 0) record([{ gap, stance: "none", statements }]);
  }
  const fromOthers = rounds.flat().filter(({ topic }) => topic === "other");
  record(answersInDescription([...gaps, ...fromOthers].filter(isOpen), reading));
  return standing;
}
