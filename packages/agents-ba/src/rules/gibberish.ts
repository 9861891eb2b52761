import { wordsOf } from "../text/words.js";

const KEYBOARD =
  /qwer|asdf|sdfg|dfgh|fghj|ghjk|hjkl|zxcv|xcvb|cvbn|vbnm|uiop|tyui|yuio|azert|lkjh|poiu|fdsa|^(?:asd|qwe|zxc|jkl|sdf)+$|фыва|йцук|ячсм/;
const RARE_PAIRS = /[fhkdsg]j(?![aeiouy])|j[fhgqxz]|q[^ula]|[zjkfv]x|x[zjkq]|[wfvkz]q|sdf|dfk|kdf|fkd/;
const FILLER = /^(?:lorem|ipsum|dolor|sit|amet|consectetur|adipiscing|elit|blah?|xxx)$/;

const isTyped = (word: string): boolean =>
  FILLER.test(word) || KEYBOARD.test(word) || /(\p{L})\1{3}|^(\p{L}{1,3})\2{2,}$/u.test(word);

function isMash(word: string): boolean {
  if (word.length > 60) return !/\P{ASCII}/u.test(word);
  if (isTyped(word)) return true;
  if (!/^[a-z]{4,}$/.test(word)) return false;
  return RARE_PAIRS.test(word) || /[^aeiouy]{6}|^(?!https|smtps|xhtml)[^aeiouy]{5}$/.test(word);
}

/** Whether a text is mostly keyboard noise, filler or punctuation. Acronyms, emoji and other scripts are not. */
function isGibberish(text: string): boolean {
  if (/lorem ipsum dolor/i.test(text.slice(0, 20))) return true;
  const words = wordsOf(text.replace(/\b(?!ASDF|QWER|ZXCV|XXX)[A-Z]{2,6}\b/g, "acronym"));
  if (words.length === 0) return !/\p{Extended_Pictographic}/u.test(text);
  // A short word by itself may be the name of a library.
  const [first = ""] = words;
  if (words.length === 1 && first.length < 7)
    return isTyped(first) || (first.length > 4 && !/[aeiouy]/.test(first) && RARE_PAIRS.test(first));
  const letters = (some: string[]): number => some.reduce((sum, word) => sum + word.length, 0);
  // A word without vowels, or with little else, may be an acronym. Beside plain noise it is more of the same.
  const isOdd = (word: string): boolean => /^[b-df-hj-np-tv-xz]{4,}$|^[aeiou]{3}/.test(word);
  const isAllOdd =
    words.length > 1 && words.some(isMash) && words.every((word) => isMash(word) || isOdd(word));
  const noise = isAllOdd ? words : words.filter(isMash);
  // One odd word beside a real one is more likely a name, as in "Upgrade sqlx".
  if (noise.length === 1 && words.length > 1) return letters(noise) > 0.75 * letters(words);
  return letters(noise) >= 0.5 * letters(words);
}

/** Why a task cannot be judged at all, or `undefined` when it can. */
export function whyInvalid(title: string, description: string): string | undefined {
  if (!title.trim()) return "The task has no title. Add one that says what should change.";
  if (!isGibberish(title) || !isGibberish(`${title} ${description}`)) return undefined;
  const what = description.trim() ? "The title and the description do" : "The title does";
  return `${what} not read as words. Say what should change, and how to tell that it is done.`;
}
