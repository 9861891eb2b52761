import { ownWords } from "../text/inline.js";
import type { Passage } from "../text/passages.js";
import { isEnglish, keywordsOf, wordsOf } from "../text/words.js";
import * as cues from "./cues.js";
import { isSmallTalk } from "./small-talk.js";
import { isVague } from "./vague.js";

/** Whether a statement is definite enough to check. */
export function isTestable(text: string): boolean {
  const own = ownWords(text);
  const isOpen = [cues.PLACEHOLDER, cues.TEMPLATE, cues.HEDGE, cues.UNDECIDED].some((cue) => cue.test(own));
  return !isOpen && !cues.isQuestion(text) && !isVague(text);
}

/** Whether a passage says in so many words what is wanted: under "Expected", or with "should". */
export function isDemand({ text, section }: Passage): boolean {
  const own = ownWords(text);
  if (section === "expected") return true;
  if (cues.STORY.test(text) || /^(?:currently|right now|at the moment|today)\b/i.test(own)) return false;
  return (
    section !== "actual" && section !== "steps" && (cues.DEMAND.test(own) || cues.OTHER_DEMAND.test(own))
  );
}

function isBehaviour({ form, text }: Passage, title: string): boolean {
  const own = ownWords(text);
  if (cues.BACKGROUND.test(own) || cues.STORY.test(text)) return false;
  const isPersonal = /^(?!when|if)(?:\S+ ){0,2}(?:I|we|our|my)\b(?! can\b| see\b| open\b)/i.test(own);
  const { length } = wordsOf(text);
  if (cues.ORDER.test(text) || /^we (?:want|need|would like)\b/i.test(text))
    return text.split(" ").length > 6 || / to [\d"“]/.test(text);
  // Under "Export is slow", a plain statement most likely says how slow.
  const isStatement = cues.BEHAVIOUR.test(text) || (cues.STATEMENT.test(text) && !isVague(title));
  return !isPersonal && (form === "sentence" ? length > 3 && isStatement : length > 2);
}

/** What is left of "1. yes 2. no" when it is read as a list. */
const NUMBERED_REPLY = /^(?:yes|no|ok)\b(?! [a-z])|(?<!\b(?:is|of|to)) 2[.):] /i;

/** In another language, this many words are taken to describe a result. */
const ENOUGH_WORDS = 12;

/**
 * The passages that may state a result which can be tested. A description and a comment are read alike.
 * In a report of a fault, plain statements describe the fault, so only demands count.
 */
export function resultsIn(prose: Passage[], title: string, isFaultReport: boolean): Passage[] {
  const known = keywordsOf(`${title} users`);
  const addsToTitle = (text: string): boolean =>
    [...keywordsOf(text)].filter((word) => !known.has(word)).length > 1 ||
    (/\d/.test(text) && !title.includes(text));
  const said = prose.filter(
    ({ text, section }) =>
      section !== "questions" && !NUMBERED_REPLY.test(text) && isTestable(text) && !isSmallTalk(text),
  );
  const free = said.filter(({ section }) => section === "other" && !isFaultReport);
  const wordsIn = (some: Passage[]): string[] => wordsOf(some.map(({ text }) => text).join(" "));
  const isAllForeign =
    !isEnglish(wordsIn(free)) && !free.some(({ text }) => /\b(?:the|this|we)\b/i.test(text));
  const foreign = isAllForeign ? free : free.filter((each) => !isEnglish(wordsIn([each])));
  const isFull =
    wordsIn(foreign).length >= ENOUGH_WORDS || foreign.filter(({ form }) => form !== "sentence").length > 1;
  const stated = new Set([
    ...(foreign.length < free.length ? free.filter((each) => isBehaviour(each, title)) : []),
    ...(isFull ? foreign : []),
  ]);
  return said.filter((passage) =>
    isDemand(passage)
      ? isFaultReport || passage.section === "expected" || addsToTitle(passage.text)
      : stated.has(passage) && addsToTitle(passage.text),
  );
}
