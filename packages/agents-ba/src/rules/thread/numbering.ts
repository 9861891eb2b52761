import type { Question } from "@joan-agents/core";
import { wordsOf } from "../../text/words.js";

const ORDINALS = ["first", "second", "third", "fourth", "fifth"];
const LIST = "[1-9](?:(?:, ?| and | ?[&+–-] ?)[1-9]){0,4}";
const NUMBER = new RegExp(
  `(?<=^[*_-]{0,4}| \\*{0,2})(?:(?:[QA#]|re:? |question |answer |for |\\()?(${LIST})` +
    "(?:[:：)]|\\.(?!\\d)| [-–—=](?= )| (?:is |are )?(?=(?:yes|no|ok|your call|up to you)\\b))|Q([1-9]) )\\**",
  "gim",
);
const ANSWER_FIRST = new RegExp(
  `\\b(your call|up to you|yes|no) (?:on|for|to) (?:questions? |[#Q])?(${LIST})(?=[.,;!]|$)`,
  "gim",
);

const BEFORE_VALUE = /\b(?:is|are|be|of|to|than|most|least|max|only|version|step|page|phase|or|and) $/i;

/** Turns "> the question" into its number, and drops every other quotation. */
function numberQuotations(comment: string, asked: Question[]): string {
  const questions = asked.map(({ text }) => wordsOf(text).join(" "));
  const lines = comment.split("\n").map((line) => {
    if (!/^ {0,3}>(?!>>)/.test(line)) return line;
    const quoted = wordsOf(line.slice(0, 300).replace(/^[> ]+\d[.)]/, "")).join(" ");
    const overlaps = (text: string): boolean =>
      quoted.length > 15 && (text.includes(quoted) || quoted.startsWith(text));
    const [number, another] = questions.flatMap((text, index) => (overlaps(text) ? index + 1 : []));
    return number && !another ? `\0${number}: ` : "";
  });
  const [before = "", ...quotations] = lines.join("\n").split("\0");
  const answered = quotations.filter((part) => part.slice(2).trim());
  // "Quote reply" carries every question along, and what follows them is not about the last one alone.
  const isWholeComment = quotations.length > 1 && answered.length === 1 && answered[0] === quotations.at(-1);
  return before + (isWholeComment ? answered.join("").slice(2) : answered.join(""));
}

/** Rewrites the other ways to point at a question as "2: …". */
function normalise(comment: string, asked: Question[]): string {
  return numberQuotations(comment, asked)
    .replace(/\bthe (first|second|third|fourth|fifth|last) (?:one|question)\b/gi, (_, word: string) => {
      return `question ${ORDINALS.indexOf(word.toLowerCase()) + 1 || asked.length}`;
    })
    .replace(ANSWER_FIRST, "\n$2: $1");
}

function numbersIn(list: string): number[] {
  const numbers = (list.match(/\d/g) ?? []).map(Number);
  const [first = 0, last = 0] = numbers;
  const isRange = numbers.length === 2 && /[–-]/.test(list) && first < last;
  return isRange ? Array.from({ length: last - first + 1 }, (_, offset) => first + offset) : numbers;
}

/** A comment, by the question that each part answers. */
interface Parts {
  numbered: Map<number, string>;
  /** What is said to no question in particular. */
  rest: string;
}

/** Splits "1: yes, 2 and 3: your call" by question. */
export function splitByQuestion(original: string, asked: Question[]): Parts {
  const whole = normalise(original, asked);
  const closing = whole.search(
    /(?<=[.,;\n])[^.,;\n]{0,40}\b(?:the rest|the others|everything else)\b.{0,40}\s{0,9}$/i,
  );
  const comment = closing < 0 ? whole : whole.slice(0, closing);
  const parts = new Map<number, string>();
  let current = [0];
  let start = 0;
  const close = (end: number): void => {
    for (const number of current) parts.set(number, comment.slice(start, end).trim().replace(/[,;]$/, ""));
  };

  for (const match of comment.matchAll(NUMBER)) {
    const numbers = numbersIn(match[1] ?? match[2] ?? "");
    const before = comment.slice(Math.max(0, match.index - 40), match.index);
    // A numbered list of criteria or steps is one answer, not several.
    if (numbers[0] === 1 && /(?:criteria|steps|reproduce|done when|\bACs?)[\s:*]*$/i.test(before)) break;
    const isAtBreak = /(?:^|\n)[ *_-]*$|[,;.!] \**$/.test(before);
    // On one line, the next number opens the next answer, unless it is a value: "1. the limit is 2. Then it stops".
    const isNext =
      numbers[0] === (current.at(-1) ?? 0) + 1 &&
      (start === 0 ? before.endsWith(": ") : !BEFORE_VALUE.test(before));
    const isTaken = (number: number): boolean => parts.has(number) || current.includes(number);
    const isAsked = start > 0 || numbers.every((number) => number <= asked.length);
    if (!(isAtBreak || isNext) || !isAsked || numbers.some(isTaken)) continue;
    close(match.index);
    current = numbers;
    start = match.index + match[0].length;
  }
  close(comment.length);

  const rest = `${parts.get(0)}\n\n${whole.slice(comment.length)}`;
  parts.delete(0);
  return { numbered: parts, rest };
}
