import type { BriefComment } from "@joan-agents/core";
import { quotesIn } from "../text/inline.js";
import { passagesOf } from "../text/passages.js";
import { isEnglish, keywordsOf, shared, wordsOf } from "../text/words.js";
import * as cues from "./cues.js";
import { criteriaIn, isTestable, type Reading } from "./reading.js";
import { CODE_IN_REPLY, type Reply, readReply, splitByNumber } from "./replies.js";
import { type Gap, gapOf, isAboutPassage, keyOf } from "./topics.js";
import { vagueWordIn } from "./vague.js";

/** How a question was settled. `waived` means that criteria were given which make it needless. */
export interface Answer {
  gap: Gap;
  stance: Reply["stance"] | "waived";
  statements: string[];
}

/** Where the conversation stands. */
export interface Standing {
  /** The newest round of questions. Empty before the first. */
  asked: Gap[];
  /** By `keyOf` the question. */
  answers: Map<string, Answer>;
}

const YES_OR_NO = /(?:^|[.:“] ?)(?:should|shall|is|are|do|does|can|could|must|will|may)\b[^?]*\?/i;
const MOST_STATEMENTS = 60;

/** What a question is about, in the task's words where it quotes them. */
export function subjectOf(gap: Gap): Set<string> {
  return keywordsOf(gap.topic === "other" ? gap.text : (quotesIn(gap.text)[0] ?? ""));
}

/** Whether a reply that is aimed at this question settles it. */
function settles(gap: Gap, { stance, statements }: Reply): boolean {
  const isYesOrNo = (gap.topic === "decision" || gap.topic === "other") && YES_OR_NO.test(gap.text);
  if (stance === "delegates" || (stance !== "none" && isYesOrNo)) return true;
  if (stance === "accepts" && gap.suggestion) return true;
  const needsPrecision = gap.topic === "vague" || gap.topic === "outcome";
  return statements.some((text) => !needsPrecision || !vagueWordIn(text) || wordsOf(text).length > 12);
}

const isRequirement = (text: string): boolean =>
  isTestable(text) && (cues.DEMAND.test(text) || cues.BEHAVIOUR.test(text) || /\d/.test(text));

/** Whether a sentence of free prose speaks to this question. */
function addresses(gap: Gap, text: string): boolean {
  const subject = isAboutPassage(gap.topic) ? subjectOf(gap) : new Set<string>();
  const onSubject = subject.size > 0 && shared(subject, keywordsOf(text)) >= Math.min(2, subject.size / 3);
  switch (gap.topic) {
    case "vague":
      return (
        isTestable(text) &&
        (onSubject || (vagueWordIn([...quotesIn(gap.text)][0] ?? "")?.measure?.test(text) ?? false))
      );
    case "placeholder":
    case "decision":
    case "other":
      return onSubject;
    case "symptom":
      return text === CODE_IN_REPLY || (cues.FAULT.test(text) && !cues.DEMAND.test(text));
    case "steps":
      return text === CODE_IN_REPLY || (cues.TRIGGER.test(text) && !cues.DEMAND.test(text));
    case "scope":
      return cues.BOUNDARY.test(text);
    case "edge":
      return cues.EDGE_CASE.test(text);
    case "audience":
      return cues.AUDIENCE.test(text);
    default:
      return isRequirement(text) && wordsOf(text).length > 3;
  }
}

/** The answers in prose that names no question. */
function answersInProse(text: string, open: Gap[], reading: Reading, wasAsked: boolean): Answer[] {
  const reply = readReply(text, false);
  const statements = reply.statements.slice(0, MOST_STATEMENTS);
  const passages = passagesOf(text);
  const listed = criteriaIn(passages).filter(isTestable);
  const items = new Set(
    passages.filter(({ form }) => form === "item" || form === "task").map(({ text }) => text),
  );
  const english = isEnglish(wordsOf(statements.join(" ")));
  const isDefinite = (each: string): boolean => {
    const words = wordsOf(each).length;
    if (items.has(each)) return words > 2 && isTestable(each);
    return english ? words > 3 && isRequirement(each) : words > 7 || (words > 3 && /\p{N}/u.test(each));
  };
  const criteria = listed.length > 0 ? listed : statements.filter(isDefinite);
  const isFull = listed.length > 0 || criteria.length > 1;
  if (!wasAsked && listed.length === 0) return [];

  const topic = keywordsOf(`${reading.title} ${open.map(({ text }) => text).join(" ")}`);
  const relevant = statements.filter(
    (each) => isDefinite(each) || (english && shared(keywordsOf(each), topic) > 1),
  );
  return open.flatMap((gap): Answer | [] => {
    const isOutcome = gap.topic === "outcome" || gap.topic === "example";
    let said = isOutcome ? criteria : statements.filter((each) => addresses(gap, each));
    if (said.length === 0 && open.length === 1 && gap.topic !== "vague") said = relevant;
    if (said.length > 0 && settles(gap, { stance: "none", statements: said })) {
      return { gap, stance: "none", statements: said };
    }
    const { stance } = reply;
    const isBlanket = stance !== "refuses" || open.length === 1;
    if (isBlanket && settles(gap, { stance, statements: [] })) return { gap, stance, statements: [] };
    const needsNumber = gap.topic === "vague" && vagueWordIn(quotesIn(gap.text)[0] ?? "")?.measure;
    const needsOwnAnswer = needsNumber || gap.topic === "placeholder" || gap.topic === "decision";
    return isFull && !needsOwnAnswer ? { gap, stance: "waived", statements: criteria } : [];
  });
}

/** Turns "> the question" into its number, and drops every other quotation. */
function numberQuotations(comment: string, asked: Gap[]): string {
  const questions = asked.map(({ text }) => wordsOf(text).join(" "));
  const lines = comment.split("\n").map((line) => {
    if (!/^ {0,3}>(?!>>)/.test(line)) return line;
    const quoted = wordsOf(line.slice(0, 300).replace(/^[> ]+\d[.)]/, "")).join(" ");
    const matches = questions.flatMap((text, index) =>
      quoted.length > 15 && text.includes(quoted) ? index + 1 : [],
    );
    return matches.length === 1 ? `\0${matches[0]}: ` : "";
  });
  // A question that is quoted with nothing under it was only carried along by "Quote reply".
  const parts = lines.join("\n").split("\0");
  const answered = parts.filter((part, index) => index === 0 || part.slice(2).trim());
  const isWholeComment = parts.length > 2 && answered.length === 2 && answered[1] === parts.at(-1);
  return isWholeComment ? `${answered[0]}\n${answered[1]?.slice(2)}` : answered.join("");
}

function answersIn(comment: string, asked: Gap[], open: Gap[], reading: Reading): Answer[] {
  const parts = splitByNumber(numberQuotations(comment, asked), asked.length);
  const aimed = asked.flatMap((gap, index): Answer | [] => {
    const reply = readReply(parts.get(index + 1) ?? "", true);
    return settles(gap, reply) ? { gap, ...reply } : [];
  });
  const rest = open.filter((gap) => !parts.has(asked.indexOf(gap) + 1));
  const saysRest = /\b(?:the rest|the others|everything else)\b/i.test(comment.slice(-200));
  const prose =
    parts.size > 1 && saysRest
      ? comment.slice(comment.search(/[^.,;\n]{0,60}\b(?:the rest|the others|everything else)\b/i))
      : parts.get(0);
  return [...answersInProse(prose ?? "", rest, reading, asked.length > 0), ...aimed];
}

/** Replays a thread. Each comment answers the round of questions before it, or `gaps` if there was none. */
export function replay(thread: BriefComment[], gaps: Gap[], reading: Reading): Standing {
  const answers = new Map<string, Answer>();
  let asked: Gap[] = [];
  for (const { kind, text, questions } of thread) {
    if (kind === "questions") asked = (questions ?? []).slice(0, 9).map(gapOf);
    if (kind !== "person") continue;
    const open = (asked.length > 0 ? asked : gaps).filter((gap) => !answers.has(keyOf(gap)));
    for (const answer of answersIn(text, asked, open, reading)) answers.set(keyOf(answer.gap), answer);
  }
  return { asked, answers };
}
