import type { RankQuery } from "../types.js";
import { isCommonWord, variantsOf } from "./english.js";
import { definitionTerm, partsOf, wordTerm } from "./terms.js";

/** Something in a task's text to look for in files. */
export interface Keyword {
  /** A `word` may occur anywhere, and a `name` must be defined. */
  kind: "word" | "name";
  text: string;
  /** The terms that count as this keyword. */
  terms: number[];
  count: number;
  inTitle: boolean;
  /** Written as code is: `snake_case`, `camelCase`, called, dotted or in backticks. */
  isCode: boolean;
  /** Found only inside longer identifiers. */
  isPart: boolean;
}

/** Enough for any text that a person wrote. The rest is a pasted log. */
const MAX_TEXT_LENGTH = 30_000;

const WORD = /[\w\u00c0-\u1fff]+/g;
const IDEOGRAPH_PAIR = /(?=([\u3040-\ud7ff]{2}))/g;

/** A task's text, and what to look for because of it. */
export interface Query {
  title: string;
  body: string;
  keywords: Keyword[];
}

export function parseQuery(query: RankQuery): Query {
  const [title, body] = textsOf(query);
  return { title, body, keywords: findKeywords(title, body) };
}

/** How much weight the text gives a keyword. */
export function emphasis({ count, inTitle }: Keyword): number {
  return (1 + Math.log(count)) * (inTitle ? 2 : 1);
}

/** The title and the body, without the hints that an issue template leaves behind. */
function textsOf({ title, description = "" }: RankQuery): [title: string, body: string] {
  const [first, ...rest] = description.slice(0, MAX_TEXT_LENGTH).split("<!--");
  const visible = rest.map((piece) => piece.slice(piece.indexOf("-->") + 1));
  return [title.slice(0, MAX_TEXT_LENGTH), [first, ...visible].join(" ")];
}

function findKeywords(title: string, body: string): Keyword[] {
  const keywords = new Map<number, Keyword>();

  for (const [text, inTitle] of [
    [title, true],
    [body, false],
  ] as const) {
    const add = (
      kind: Keyword["kind"],
      words: string,
      term: number,
      form: "code" | "plain" | "part",
    ): void => {
      const [isCode, isPart] = [form === "code", form === "part"];
      let keyword = keywords.get(term);
      if (!keyword) {
        const variants = kind === "word" ? variantsOf(words.toLowerCase()).map(wordTerm) : [];
        const terms = [term, ...variants.filter((variant) => !keywords.has(variant))];
        keyword = { kind, text: words, terms, count: 0, inTitle, isCode, isPart };
        for (const each of terms) keywords.set(each, keyword);
      }
      if ((isCode && !keyword.isCode) || (keyword.isPart && !isPart)) keyword.text = words;
      keyword.isPart &&= isPart;
      keyword.count++;
      keyword.isCode ||= isCode;
    };

    for (const { 0: word, index } of text.matchAll(WORD)) {
      if (word.length < 2 || word.length > 80 || /^[\d_]+$/.test(word)) continue;

      const end = index + word.length;
      const parts = partsOf(word);
      const isCode = parts[0] !== word || /[.`]/.test(text[index - 1] ?? "") || /[(`]/.test(text[end] ?? "");
      const isCommon = isCommonWord(word);
      if (isCommon && !isCode) continue;
      const term = wordTerm(word);
      const form = isCode ? "code" : "plain";
      add("name", word, definitionTerm(term), form);
      if (!isCommon) add("word", word, term, form);
      if (parts[0] === word) continue;
      for (const part of parts) {
        const partTerm = wordTerm(part);
        if (partTerm !== term && !isCommonWord(part)) add("word", part, partTerm, "part");
      }
    }
    for (const [, pair = ""] of text.matchAll(IDEOGRAPH_PAIR)) add("word", pair, wordTerm(pair), "plain");
  }
  return [...new Set(keywords.values())];
}
