import type { RankQuery } from "../types.js";
import { isCommonWord, variantsOf } from "./english.js";
import { definitionTerm, partsOf, phraseTerm, wordTerm } from "./terms.js";

/** Something in a task's text to look for in files. */
export interface Clue {
  /** A `word` may occur anywhere, a `name` must be defined, and a `phrase` is three words in a row. */
  kind: "word" | "name" | "phrase";
  text: string;
  /** The terms that count as this clue. */
  terms: number[];
  count: number;
  inTitle: boolean;
  /** Written as code is: `snake_case`, `camelCase`, called, dotted or in backticks. */
  isCode: boolean;
}

/** Enough for any text that a person wrote. The rest is a pasted log. */
const MAX_TEXT_LENGTH = 30_000;

const WORD = /[\w\u00c0-\u1fff]+/g;
const IDEOGRAPH_PAIR = /(?=([\u3040-\ud7ff]{2}))/g;

/** The title and the body, without the hints that an issue template leaves behind. */
export function textsOf({ title, body = "" }: RankQuery): [title: string, body: string] {
  const [first, ...rest] = body.slice(0, MAX_TEXT_LENGTH).split("<!--");
  const visible = rest.map((piece) => piece.slice(piece.indexOf("-->") + 1));
  return [title.slice(0, MAX_TEXT_LENGTH), [first, ...visible].join(" ")];
}

export function findClues(title: string, body: string): Clue[] {
  const clues = new Map<number, Clue>();

  for (const [text, inTitle] of [
    [title, true],
    [body, false],
  ] as const) {
    const add = (kind: Clue["kind"], words: string, term: number, isCode = false): void => {
      let clue = clues.get(term);
      if (!clue) {
        const variants = kind === "word" ? variantsOf(words.toLowerCase()).map(wordTerm) : [];
        const terms = [term, ...variants.filter((variant) => !clues.has(variant))];
        clue = { kind, text: words, terms, count: 0, inTitle, isCode };
        for (const each of terms) clues.set(each, clue);
      }
      clue.count++;
      clue.isCode ||= isCode;
    };

    let run: { word: string; term: number }[] = [];
    let previousEnd = -2;
    for (const { 0: word, index } of text.matchAll(WORD)) {
      const term = wordTerm(word);
      const end = index + word.length;
      run = index === previousEnd + 1 && text[previousEnd] === " " ? run.slice(-2) : [];
      run.push({ word, term });
      previousEnd = end;
      const [first, second, third] = run;
      if (first && second && third && !run.every((each) => isCommonWord(each.word))) {
        add("phrase", `${first.word} ${second.word} ${word}`, phraseTerm(first.term, second.term, term));
      }
      if (word.length < 2 || word.length > 80 || /^[\d_]+$/.test(word)) continue;

      const parts = partsOf(word);
      const isCode = parts[0] !== word || /[.`]/.test(text[index - 1] ?? "") || /[(`]/.test(text[end] ?? "");
      if (isCode || !isCommonWord(word)) add("name", word, definitionTerm(term), isCode);
      if (!isCommonWord(word)) add("word", word, term, isCode);
      for (const part of parts) {
        const partTerm = wordTerm(part);
        if (partTerm !== term && !isCommonWord(part)) add("word", part, partTerm);
      }
    }
    for (const [, pair = ""] of text.matchAll(IDEOGRAPH_PAIR)) add("word", pair, wordTerm(pair));
  }
  return [...new Set(clues.values())];
}
