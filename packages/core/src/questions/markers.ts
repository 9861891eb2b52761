// Finds the question numbers that a reply carries. Only their form and position are read, never the words beside them.
import { isCriteriaHeading } from "../markdown/sections.js";

const NUMBERS = String.raw`\d{1,3}(?:(?:,? and |, ?| to (?=\d{1,3}:)| ?[&+–-] ?)\d{1,3}){0,9}`;

/** `1:`, `2.`, `3)`, `Q4 :`, `1-3:`, `2 and 3:`, `1 - `, `1/ ` or the `1` of `1 yes`. A time or a decimal number is none. */
const MARKER = new RegExp(
  String.raw`(?<![^\s,;。])[*_]{0,2}(?:[QA#(]|question |answer |re:? )?(?<numbers>${NUMBERS})[*_]{0,2}` +
    String.raw`(?<sign>:(?!\d\d\b)| :|[)、]|\.(?!\d)|(?:/| [-–—=])(?= )|(?= (?:yes|no|ok)\b))[*_]{0,2}`,
  "gi",
);

function numbersIn(list: string): number[] {
  return [...list.matchAll(/(\d+)(?: ?(?:[–-]|to) ?(\d+))?/gi)].flatMap(([, from, to = from]) =>
    Array.from({ length: Number(to) - Number(from) + 1 }, (_, offset) => Number(from) + offset),
  );
}

interface Marker {
  numbers: number[];
  /** Its punctuation and indentation, which the markers of one list share. */
  style: string;
  start: number;
  end: number;
}

/** Spells full-width characters, no-break spaces and the `1\.` that trackers store as plain ASCII. */
function inPlainSpelling(text: string): string {
  return text
    .replace(/[：．]/g, "$& ")
    .replace(/[！-～\u00a0\u202f\u3000]/g, (character) => character.normalize("NFKC"))
    .replace(/(?<=\d)\\(?=[.)-])/g, "");
}

/** What may stand before the first marker of a line: indentation, a bullet or a heading's mark, and a mention. */
const LINE_START = /(?:^|\n)([ \t]*)(?:[-*+] |#{1,6} )?(?:@\S+ )?$/;

const hasAnswer = (text: string): boolean => /[^\s,;*_#-]/.test(text);

/** The numbers that open an answer in a reply. A number with nothing after it is left out. */
export function numbersCarried(reply: string): number[] {
  const text = inPlainSpelling(reply);
  const markers: Marker[] = [];
  const innerLists = new Set<string>();
  for (const { 0: written, index, groups: { numbers: list = "", sign = "" } = {} } of text.matchAll(MARKER)) {
    const before = text.slice(Math.max(0, index - 100), index);
    const indent = LINE_START.exec(before)?.[1];
    const previous = markers.at(-1);
    const isAfterMarker = previous !== undefined && !hasAnswer(text.slice(previous.end, index));
    const followsPunctuation = !isAfterMarker && /[,;.!:。] *$/.test(before);
    // In "1: 500, 2: a week", the 500 ends the first answer.
    const answerLength = indent !== undefined || followsPunctuation ? 0 : list.lastIndexOf(",") + 1;
    const numbers = numbersIn(list.slice(answerLength));
    const style = indent && indent.length > 1 ? `indented ${sign}` : sign;
    const goesUp = (numbers[0] ?? 0) > (previous?.numbers.at(-1) ?? 0);

    if (indent === undefined) {
      // Inside a line, "the limit is 2. Then it stops" must not answer question 2, and "1. 500." answers question 1.
      const continuesList = goesUp && style === previous?.style && (answerLength > 0 || !isAfterMarker);
      if (!continuesList && !(followsPunctuation && sign.includes(":"))) continue;
    } else {
      // A list of criteria, or one that starts again in another style, is part of a single answer.
      const lineAbove = before.trimEnd().split("\n").at(-1) ?? "";
      const startsAgain = previous && !goesUp && style !== previous.style;
      if (startsAgain || (!previous && isCriteriaHeading(lineAbove))) innerLists.add(style);
      if (innerLists.has(style)) continue;
    }
    markers.push({ numbers, style, start: index + answerLength, end: index + written.length });
  }
  const answered = markers.filter(({ end }, index) => hasAnswer(text.slice(end, markers[index + 1]?.start)));
  return [...new Set(answered.flatMap(({ numbers }) => numbers))];
}
