const set = (words: string): Set<string> => new Set(words.split(" "));

const ENGLISH = set(
  "a about after all also an and any are as at be been before but by can could did do does each for from get had " +
    "has have how i if in into is it its just like may me more must my need needs no not of on one only or our " +
    "out shall should so some than that the their them then there these they this to up us want was we were what " +
    "when where which while who why will with would you your able",
);

/** Frequent words of other languages in Latin script, none of which is common in English. */
const NOT_ENGLISH = set(
  "der das und nicht ein eine ist wird soll für mit ich als möchte werden le les des une est dans pour que je " +
    "doit sur el los las una para como debe por con quiero não uma deve che della di het een niet moet wordt " +
    "och att ska nie się jest bir için yang",
);

/** Scripts without spaces. Two characters count as a word. */
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}";
const WORD = new RegExp(`[${UNSPACED}]{1,2}|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, "gu");
const NOT_ASCII = /\P{ASCII}/u;

/** The words of a text, in lower case, in any script. */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(NOT_ASCII.test(text) ? WORD : /[a-z\d]+/g) ?? [];
}

/** Rough stems of the words that carry meaning. */
export function keywordsOf(text: string): Set<string> {
  const words = wordsOf(text).filter((word) => word.length > 1 && !ENGLISH.has(word));
  return new Set(words.map((word) => word.replace(/(?<=...)(?:ing|ed|es|s|e)$/, "").slice(0, 6)));
}

/** How many of `keywords` are among `others`. */
export function shared(keywords: Set<string>, others: Set<string>): number {
  return [...keywords].filter((keyword) => others.has(keyword)).length;
}

/** Whether English cues can be trusted. A text that is too short to tell counts as English. */
export function isEnglish(words: string[]): boolean {
  // One- and two-letter words such as "a", "in" and "no" belong to many languages.
  const english = words.filter((word) => word.length > 2 && ENGLISH.has(word)).length;
  const other = words.filter((word) => NOT_ENGLISH.has(word) || NOT_ASCII.test(word)).length;
  return other <= english;
}
