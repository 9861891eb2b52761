/** Scripts without spaces. Two characters count as a word. */
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}";
const WORD = new RegExp(`[${UNSPACED}]{1,2}|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, "gu");

const CODE_OR_QUOTE = '`[^`]*`|"[^"]*"|“[^“”]*”';
const NOT_OWN_WORDS = new RegExp(`${CODE_OR_QUOTE}|https?://\\S+`, "g");
const SENTENCE = new RegExp(`(?:${CODE_OR_QUOTE}|.)+?(?:[.!?](?=\\s+\\P{Ll})|[。！？]|$)`, "gsu");

/** The words of a text, in lower case, in any script. */
export const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

/** Splits a line at the ends of its sentences, but not inside a code span or a quoted string. */
export const sentencesOf = (line: string): string[] =>
  (line.match(SENTENCE) ?? []).map((each) => each.trim());

/** Markdown without emphasis, escapes, code spans, quoted strings and addresses. It is for matching, and is never shown. */
export const ownWords = (markdown: string): string =>
  markdown
    .replace(NOT_OWN_WORDS, " x ")
    .replace(/[*\\]|\b_+|_+\b/g, "")
    .trim();

/** A text without its images, addresses and ids of other tasks, which the rules cannot follow. */
export const withoutReferences = (text: string): string =>
  text.replace(/!\[[^\]]*\]\([^)]*\)|<img\b[^<>]*>|https?:\/\/\S+|(?:#|\b[A-Z]{1,10}-)\d+/g, "");

export const isQuestion = (text: string): boolean => /[^?\s] ?[?？؟]{1,2}[)*_]{0,2}$/.test(text.slice(-8));

/** Cuts at a word, shows the cut, and never leaves a code span open. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const space = text.lastIndexOf(" ", length - 2);
  const cut = text.slice(0, space > length / 2 ? space : length - 2).replace(/[\uD800-\uDBFF,;:]$/, "");
  return `${cut}${cut.split("`").length % 2 === 0 ? "`" : ""}…`;
}

/** The author's words, in quotation marks that occur nowhere inside them. */
export function quote(text: string): string {
  const inner = text
    .replace(/(?<!etc|\.)[.:,;。]$/, "")
    .replaceAll("“", "‘")
    .replaceAll("”", "’");
  return `“${shorten(inner, 200)}”`;
}
