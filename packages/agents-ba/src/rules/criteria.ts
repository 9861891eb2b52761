import { asSentence, markdown, ownWords, shorten } from "../text/inline.js";
import { wordsOf } from "../text/words.js";
import * as cues from "./cues.js";
import type { Reading } from "./reading.js";
import { isTestable } from "./statements.js";

/** Past this, unlisted demands are more likely an argument than a specification. */
const MOST_DEMANDS = 8;

const EXPECTS = /^(?:I|we)(?: would|.d)? expect(?:ed)? /i;

/** A sentence from the point where it turns to what is wanted. */
function fromWish(demand: string): string {
  return demand
    .replace(/^(?:so|but|however|also|therefore|thus|instead|ideally|ultimately|IMH?O|in my opinion),? /i, "")
    .replace(/^what (I|we)((?: would|.d)? expect(?:ed)?) (?:is|was) /i, "$1$2 ")
    .replace(/^.{1,200}? but (?=(?:I|we)(?: would|.d)? expect(?:ed)? (?:the|an?) )/i, "");
}

/** "So I would expect it to return 1, but it returns 2" as "it should return 1". */
function essenceOf(demand: string): string {
  return fromWish(demand)
    .replace(/^(?:I|we)(?: would|.d)? (?:think|believe|feel)(?: that)? (?=.*\bshould\b)/i, "")
    .replace(/^(?:I|we)(?: would|.d)? expect(?:ed)? that (.{1,100}?) (?:would|will) /i, "$1 should ")
    .replace(/^(?:I|we)(?: would|.d)? expect(?:ed)? that /i, "")
    .replace(/^That (?=(?:the|an?) )/, "")
    .replace(
      /^(?:(?:I|we) should be able to|it would be (?:nice|good|great|useful|helpful) (?:to be able to|if (?:I|we|you|one) (?:could|were able to))) /i,
      "It should be possible to ",
    )
    .replace(/^it would be (?:nice|good|great|useful|helpful) to have (?=an? )/i, "There should be ")
    .replace(/^(?:I|we)(?: would|.d)? expect(?:ed)? to /i, "One should ")
    .replace(/^(?:I|we)(?: would|.d)? expect(?:ed)? (.{1,100}?) (not )?to /i, "$1 should $2")
    .replace(
      /(?<=\bshould\b.{3,200}),? but (?:it (?:actually|does|is)|in fact|actually|currently|instead|this is(?: not|n.t))\b.*/,
      "",
    );
}

/** A statement from a task or an answer, as the Ready comment shows it. */
export const asCriterion = (text: string): string => asSentence(markdown(shorten(essenceOf(text), 700)));

const OBLIGATION = /\b(?:should|must|shall|ought to|supposed to)|^(?:the )?expected\b/i;
const LEANS_ON_CONTEXT =
  /^(?:this|that|these|which|here|even|note|maybe|unfortunately|because|since|otherwise|yes|should|\()|^it\b.*\(see the code|\b(?:I|we|my|our)\b|https?:|#\d|\be\.g\.$|\b(?:be|like|that|to|is)[.:]?$/i;

/** Whether a sentence of a developer's report states a result by itself, and is no part of an argument or a patch. */
function statesResult(demand: string, { prose }: Reading): boolean {
  const essence = essenceOf(demand);
  const isMarked = prose.some(
    ({ section, text }) => section === "expected" && demand.startsWith(text.slice(0, -1)),
  );
  if (isMarked) return wordsOf(essence).length > 2;
  const isShort = essence.length <= 240 && wordsOf(essence).length > 3;
  const isWanted = OBLIGATION.test(ownWords(essence)) || EXPECTS.test(fromWish(demand));
  // "We should …" is a requirement when it says what is to come of it.
  const claim = essence.replace(/^we (?=should .*\bso that\b)/i, "One ");
  return isShort && isWanted && !LEANS_ON_CONTEXT.test(claim);
}

/** The criteria that the description gives. The author's own list is kept as it is. */
export function statedCriteria(reading: Reading): string[] {
  const listed = reading.listed.filter(
    (text) => !cues.isQuestion(text) && !cues.PLACEHOLDER.test(ownWords(text)),
  );
  if (listed.length > 0) return listed.map((text) => markdown(shorten(text, 700)));

  const testable = reading.demands.filter(isTestable);
  if (!reading.english) {
    const sentences =
      testable.length > 0 ? testable : reading.prose.map(({ text }) => text).filter(isTestable);
    return sentences.filter((text) => testable.length > 0 || wordsOf(text).length >= 5).map(asCriterion);
  }
  if (!reading.technical) return testable.map(asCriterion);

  const results = testable.slice(0, 5 * MOST_DEMANDS).filter((demand) => statesResult(demand, reading));
  const isShown = reading.passages.some(({ form, section }) => form === "code" && section === "expected");
  if (isShown && results.length === 0) return ["The result matches the one that the task shows as expected."];
  return results.slice(0, MOST_DEMANDS).map(asCriterion);
}
