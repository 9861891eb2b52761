import type { BriefComment } from "@joan-agents/core";
import { passagesOf } from "../../text/passages.js";
import type { Reading } from "../reading.js";
import { type Gap, gapOf, keyOf } from "../topics.js";
import { type Answer, settles } from "./answer.js";
import { splitByQuestion } from "./numbering.js";
import { answersInProse, readProse } from "./prose.js";
import { readReply } from "./reply.js";

/** Where the conversation stands. */
interface Standing {
  /** The newest round of questions. Empty before the first. */
  asked: Gap[];
  /** By `keyOf` the question. */
  answers: Map<string, Answer>;
}

/** Replies point at a question by one digit. */
const MOST_NUMBERED = 9;

/** What stands under one number can still fill another question's blank, or set out criteria. */
function answersInPassing(comment: string, open: Gap[], reading: Reading): Answer[] {
  const prose = readProse(comment, reading);
  const answerable = prose.isMarked ? open : open.filter(({ topic }) => topic === "placeholder");
  return answersInProse({ ...prose, stance: "none", isFull: prose.isMarked }, answerable, false);
}

function answersIn(comment: string, { asked, answers }: Standing, reading: Reading): Answer[] {
  const { numbered, rest } = splitByQuestion(comment, asked);
  const aimed = asked.flatMap((gap, index): Answer | [] => {
    const reply = readReply(passagesOf(numbered.get(index + 1) ?? ""), true);
    return settles(gap, reply) ? { gap, ...reply } : [];
  });
  const open = asked.filter((gap, index) => !numbered.has(index + 1) && !answers.has(keyOf(gap)));
  const inPassing = numbered.size > 0 ? answersInPassing(comment, open, reading) : [];
  return [...inPassing, ...answersInProse(readProse(rest, reading), open, numbered.size === 0), ...aimed];
}

/** Before anything is asked, a comment counts only when it sets out criteria. */
function answersInAdvance(comment: string, gaps: Gap[], reading: Reading): Answer[] {
  const prose = readProse(comment, reading);
  return prose.isMarked ? answersInProse({ ...prose, stance: "none" }, gaps, false) : [];
}

/** Goes through a thread in order. Each comment answers the round of questions before it. */
export function replay(thread: BriefComment[], gaps: Gap[], reading: Reading): Standing {
  const standing: Standing = { asked: [], answers: new Map() };
  for (const { kind, text, questions = [] } of thread) {
    if (kind === "questions") standing.asked = questions.slice(0, MOST_NUMBERED).map(gapOf);
    if (kind !== "person") continue;
    const answers =
      standing.asked.length > 0 ? answersIn(text, standing, reading) : answersInAdvance(text, gaps, reading);
    for (const answer of answers) standing.answers.set(keyOf(answer.gap), answer);
  }
  return standing;
}
