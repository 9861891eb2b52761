import { quotesIn } from "../../text/inline.js";
import { passagesOf } from "../../text/passages.js";
import type { Section } from "../../text/sections.js";
import { isEnglish, keywordsOf, shared, wordsOf } from "../../text/words.js";
import * as cues from "../cues.js";
import type { Reading } from "../reading.js";
import { isProse, isTestable, markedCriteria } from "../statements.js";
import type { Gap } from "../topics.js";
import { vagueWordIn } from "../vague.js";
import { type Answer, settles, subjectOf } from "./answer.js";
import { CODE_IN_REPLY, type Reply, readReply } from "./reply.js";

/** A comment that names no question. */
export interface Prose extends Reply {
  /** Whether it holds criteria that are marked as such. */
  isMarked: boolean;
  /** Its statements that could be tested. */
  criteria: string[];
  /** The label that each statement stands under. */
  sections: Map<string, Section>;
  /** Whether it says enough to stand in for the routine questions too. */
  isFull: boolean;
}

const MOST_STATEMENTS = 60;

/** Reads a comment against the task that it is about. */
export function readProse(markdown: string, { title, kind }: Reading): Prose {
  const passages = passagesOf(markdown);
  const reply = readReply(passages, false);
  const statements = reply.statements.slice(0, MOST_STATEMENTS);
  const sections = new Map(passages.map(({ text, section }) => [text, section]));
  const marked = markedCriteria(markdown, passages, passages.filter(isProse)).filter(isTestable);
  if (marked.length > 0)
    return { ...reply, statements, sections, isMarked: true, criteria: marked, isFull: true };

  const items = new Set(passages.filter(({ form }) => form !== "sentence").map(({ text }) => text));
  const words = wordsOf(statements.join(" "));
  const english = isEnglish(words);
  const isOnTopic = words.length >= 12 && shared(keywordsOf(title), keywordsOf(words.join(" "))) > 0;
  const hasDemand = statements.some((text) => cues.DEMAND.test(text));

  const criteria = statements.filter((text) => {
    const { length } = wordsOf(text);
    if (!isTestable(text) || length < 3 || cues.STATUS_QUO.test(text)) return false;
    const section = sections.get(text);
    if (section === "steps" || section === "actual") return false;
    if (section === "expected" || cues.DEMAND.test(text) || text === CODE_IN_REPLY) return true;
    // Beside sentences that say "should", the others of a bug report describe today.
    if (kind === "bug" && (hasDemand || cues.FAULT.test(text))) return false;
    if (items.has(text) || (length > 3 && /\p{N}/u.test(text))) return true;
    if (english) return length > 3 && (isOnTopic || cues.BEHAVIOUR.test(text));
    return length > (isOnTopic || statements.length > 1 ? 4 : 11);
  });
  const isFull = criteria.length > 1 || wordsOf(criteria.join(" ")).length >= 20;
  return { ...reply, statements, sections, isMarked: false, criteria, isFull };
}

const measureFor = (gap: Gap): RegExp | undefined =>
  gap.topic === "vague" ? vagueWordIn(quotesIn(gap.text)[0] ?? "")?.measure : undefined;

/** The statements that speak to a question. */
function statementsOn(gap: Gap, { statements, criteria, sections }: Prose): string[] {
  const subject = subjectOf(gap);
  const isOnSubject = (text: string): boolean =>
    subject.size > 0 && shared(subject, keywordsOf(text)) >= Math.min(2, subject.size / 3);
  const describing = (section: Section, cue: RegExp): string[] => {
    const labelled = statements.filter((text) => sections.get(text) === section);
    if (labelled.length > 0) return labelled;
    return statements.filter((text) => text === CODE_IN_REPLY || (cue.test(text) && !cues.DEMAND.test(text)));
  };

  switch (gap.topic) {
    case "outcome":
    case "example":
    case "template":
      return criteria;
    case "vague":
      return statements.filter(
        (text) => isTestable(text) && (isOnSubject(text) || measureFor(gap)?.test(text)),
      );
    case "symptom":
      return describing("actual", cues.FAULT);
    case "steps":
      return describing("steps", cues.TRIGGER);
    case "scope":
      return statements.filter((text) => cues.BOUNDARY.test(text));
    case "edge":
      return statements.filter((text) => cues.EDGE_CASE.test(text));
    case "audience":
      return statements.filter((text) => cues.AUDIENCE.test(text));
    default:
      return statements.filter(isOnSubject);
  }
}

/** With one question open, a reply need not name it, but must still be a requirement, a value or on its subject. */
function soleAnswer(gap: Gap, prose: Prose): string[] {
  if (gap.topic === "vague") return [];
  const keywords = keywordsOf(`${gap.text} ${gap.suggestion ?? ""}`);
  const isValue = (text: string): boolean => gap.topic !== "outcome" && /\p{N}|\b[A-Z]{3,}\b/u.test(text);
  return prose.statements.filter(
    (text) => prose.criteria.includes(text) || isValue(text) || shared(keywords, keywordsOf(text)) > 1,
  );
}

function answerTo(gap: Gap, prose: Prose, isSole: boolean): Answer | [] {
  const { stance, about } = prose;
  const found = statementsOn(gap, prose);
  const statements = found.length === 0 && isSole ? soleAnswer(gap, prose) : found;
  if (settles(gap, { stance: "none", statements })) return { gap, stance: "none", statements };

  const isMeant = about ? shared(keywordsOf(about), keywordsOf(gap.text)) > 0 : stance !== "refuses";
  if ((isSole || isMeant) && settles(gap, { stance, statements: [] })) return { gap, stance, statements: [] };

  const needsOwnAnswer = measureFor(gap) || gap.topic === "placeholder" || gap.topic === "decision";
  return prose.isFull && !needsOwnAnswer ? { gap, stance: "waived", statements: prose.criteria } : [];
}

/** Those of the open questions that the prose settles. */
export function answersInProse(prose: Prose, open: Gap[], isAlone: boolean): Answer[] {
  return open.flatMap((gap) => answerTo(gap, prose, isAlone && open.length === 1));
}
