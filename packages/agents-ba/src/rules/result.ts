// Whether a task says what should be true afterwards. The rules cannot read that, so they ask only when there is
// too little text to hold it.
import { isQuestion, ownWords, withoutReferences, wordsOf } from "../text/words.js";
import { expectedResult, isTaskLink } from "./criteria.js";
import { isTemplate, PLACEHOLDER } from "./form.js";
import type { ParsedTask } from "./task.js";
import { isVague } from "./vague.js";

/** How many words a description must add to its title. A vague title, such as "Improve search", needs twice as many. */
const MIN_NEW_WORDS = 6;

/** "As a {role}, I want {wish}, so that {reason}". Only the wish, which is the group, can hold a result. */
const STORY =
  /^as .{2,80}?,? (?:I|we)(?: would like|.d like| want| need| wish| can| should| am)\b,? ?(?:to )?(?:(?:be )?able to )?(.{3,}?)(?:,? (?:so|in order to|because) .*)?[.!]*$/i;

/** Steps of a team's process, which a template lists for every task. */
const PROCESS =
  /^(?:\w+ ){0,3}(?:reviewed|approved|merged|deployed|pass(?:es|ing)?|updated|written|added|green)\W*$/i;

/** A title that gives the value itself, as in "Raise the limit to 50 MB". */
const EXACT_TITLE = /^(?:\S+ ){3,}(?:to|after|at|than|within|every|most|least|by) [\d"“]/;

/** The wish of a user story, and any other text as it is. */
export const withoutStoryFrame = (text: string): string => STORY.exec(text.replaceAll("**", ""))?.[1] ?? text;

function isDefinite(text: string): boolean {
  const isOpen = isQuestion(text) || PLACEHOLDER.test(ownWords(text)) || isTemplate(text);
  return !isOpen && !isVague(text) && !PROCESS.test(text);
}

export function givesResult({ title, lines, sentences, listed, hasCode }: ParsedTask): boolean {
  if (hasCode || [...listed, ...expectedResult(lines).criteria].some(isDefinite)) return true;
  if (EXACT_TITLE.test(title) && !STORY.test(title) && isDefinite(title)) return true;

  const titleWords = new Set(wordsOf(title));
  const newWordsIn = (text: string): string[] => wordsOf(text).filter((word) => !titleWords.has(word));
  const quotes = lines.filter(({ form }) => form === "quote");
  const statements = [...sentences, ...quotes]
    .map(({ text }) => withoutStoryFrame(withoutReferences(text.slice(0, 2000))))
    .filter((text) => wordsOf(text).length > 2 && isDefinite(text) && !isTaskLink(text));
  // A short sentence is enough when it gives a value, or says what "should" happen.
  const isExact = (text: string): boolean =>
    (/[\d"“`]/.test(text) && wordsOf(text).length > 3 && newWordsIn(text).length > 1) ||
    newWordsIn(/\b(?:should|must|shall)(?: be able to| be)? (.*)/i.exec(text)?.[1] ?? "").length > 0;
  const needed = isVague(title) ? 2 * MIN_NEW_WORDS : MIN_NEW_WORDS;
  return statements.some(isExact) || new Set(statements.flatMap(newWordsIn)).size >= needed;
}
