import { quotesIn } from "../../text/inline.js";
import { passagesOf } from "../../text/passages.js";
import type { Section } from "../../text/sections.js";
import { keywordsOf, shared } from "../../text/words.js";
import * as cues from "../cues.js";
import { listedIn } from "../listed.js";
import { isProse, type Reading } from "../reading.js";
import { isTestable, resultsIn } from "../results.js";
import { isSmallTalk } from "../small-talk.js";
import type { Gap } from "../topics.js";
import { unmeasuredWordIn } from "../vague.js";
import { type Answer, settles } from "./answer.js";
import { CODE_IN_REPLY, type Reply, readReply } from "./reply.js";

/** A comment, or the part of one that names no question. */
export interface Prose extends Reply {
  /** What it marks as criteria. */
  listed: string[];
  /** Those, or else its statements that could be tested. */
  results: string[];
  /** The label that each statement stands under. */
  sections: Map<string, Section>;
}

const MOST_STATEMENTS = 60;

/** Reads a comment against the task that it is about. */
export function readProse(markdown: string, { title, kind }: Reading): Prose {
  const passages = passagesOf(markdown);
  const prose = passages.filter(isProse).slice(0, MOST_STATEMENTS);
  const reply = readReply(passages.slice(0, MOST_STATEMENTS), false);
  const listed = listedIn(markdown, passages).filter(isTestable);
  const tellsFault =
    kind === "bug" && prose.some(({ text }) => cues.FAULT.test(text) || cues.DEMAND.test(text));
  const results = listed.length > 0 ? listed : resultsIn(prose, title, tellsFault).map(({ text }) => text);
  return {
    ...reply,
    listed,
    results,
    sections: new Map(passages.map(({ text, section }) => [text, section])),
  };
}

/** The keywords of what a question asks, or quotes from the task. */
function subjectOf({ topic, text }: Gap): Set<string> {
  const subject = topic === "other" ? text : (quotesIn(text).at(-1) ?? "");
  return keywordsOf(subject.replace(cues.PLACEHOLDER, "").replace(cues.UNDECIDED, ""));
}

/** Whether a statement holds at least `share` of the words that set a question apart from the task's title. */
function speaksTo(gap: Gap, title: string, share: number): (text: string) => boolean {
  const [subject, general] = [subjectOf(gap), keywordsOf(title)];
  const own = new Set([...subject].filter((word) => !general.has(word)));
  const words = own.size > 0 ? own : subject;
  return (text) => words.size > 0 && shared(words, keywordsOf(text)) >= share * words.size;
}

/** The statements that speak to a question. */
function statementsOn(gap: Gap, { statements, results, sections }: Prose, title: string): string[] {
  const describing = (section: Section, cue: RegExp): string[] => {
    const labelled = statements.filter((text) => sections.get(text) === section);
    if (labelled.length > 0) return labelled;
    return statements.filter((text) => text === CODE_IN_REPLY || (cue.test(text) && !cues.DEMAND.test(text)));
  };
  const measure = unmeasuredWordIn(quotesIn(gap.text)[0] ?? "")?.measure;
  const measured = statements.filter((text) => measure?.test(text) && !cues.BACKGROUND.test(text));

  if (gap.topic === "symptom") return describing("actual", cues.FAULT);
  if (gap.topic === "steps") return describing("steps", cues.TRIGGER);
  if (gap.topic === "outcome" || gap.topic === "template") return results.length > 0 ? results : measured;
  if (gap.topic === "vague" && measured.length > 0) return measured;
  return statements.filter(speaksTo(gap, title, 0.5));
}

/** With one question open, a reply need not name it, but must still be a result or a value. */
function soleAnswer({ topic }: Gap, { statements, results }: Prose): string[] {
  if (topic === "vague" || topic === "outcome") return [];
  return statements.filter((text) => results.includes(text) || /\p{N}|\b[A-Z]{3,}\b|, .* and /u.test(text));
}

/** Those of the open questions that a comment's prose settles. */
export function answersInProse(prose: Prose, open: Gap[], title: string, isAlone: boolean): Answer[] {
  const { stance, about, listed } = prose;
  const isSole = isAlone && open.length === 1;
  return open.flatMap((gap): Answer | [] => {
    const found = statementsOn(gap, prose, title);
    const statements = found.length === 0 && isSole ? soleAnswer(gap, prose) : found;
    if (settles(gap, { stance: "none", statements })) return { gap, stance: "none", statements };

    const isMeant = about ? shared(keywordsOf(about), keywordsOf(gap.text)) > 0 : stance !== "refuses";
    if ((isSole || isMeant) && settles(gap, { stance, statements: [] }))
      return { gap, stance, statements: [] };

    const needsOwnAnswer = ["vague", "placeholder", "decision"].includes(gap.topic);
    return listed.length > 0 && !needsOwnAnswer ? { gap, stance: "waived", statements: [] } : [];
  });
}

/**
 * The questions that the description goes on to answer. What follows the sentence in question is read as a comment
 * would be. What comes before it is more likely its occasion, and must match it closely.
 */
export function answersInDescription(open: Gap[], { title, prose }: Reading): Answer[] {
  const aboutPassages = open.filter(({ topic }) => ["placeholder", "decision", "other"].includes(topic));
  return aboutPassages.flatMap((gap): Answer | [] => {
    const place = prose.findIndex(({ text }) => text === gap.passage);
    const [loosely, closely] = [speaksTo(gap, title, 0.5), speaksTo(gap, "", 0.7)];
    const isAnswer = (text: string, index: number): boolean =>
      index > place ? loosely(text) : gap.topic === "decision" && subjectOf(gap).size > 1 && closely(text);
    const statements = prose
      .map(({ text }) => text)
      .filter((text, index) => isAnswer(text, index) && isTestable(text) && !isSmallTalk(text))
      .filter((text) => !cues.STORY.test(text) && !cues.BACKGROUND.test(text));
    return statements.length > 0 ? { gap, stance: "none", statements } : [];
  });
}
