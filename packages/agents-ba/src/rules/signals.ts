import { IMAGE, ownWords } from "../text/inline.js";
import * as cues from "./cues.js";
import type { Reading } from "./reading.js";

const EXACT = /`|\w_\w|\w\(|\d|see the code/;
const CONTRAST = cues.anyOf("instead|rather than");
const REMARK_IN_CODE = /(?:#|\/\/)[^\n#/]{0,80}\b(?:expect|should|works|fail|ok\b|wrong|correct)/i;
const PLACE = /\w\.(?:py|[jt]sx?|go|rs|java|kt|rb|php|cs|cpp|[ch]|swift)\b|\/blob\/|\blines? \d/;
const CAUSE = cues.anyOf("because|due to|caused by|the (?:reason|cause|culprit|problem is|issue is)|since");
const FIX = cues.anyOf(
  "patch|PR|pull request|(?:the|a|simple|easy|possible|proposed|suggested) (?:fix|solution)|be (?:fixed|solved)",
  "(?:fixes|solves|resolves) (?:it|this|the)|(?:should|needs to) be (?:changed|replaced)|changing|replacing|adding|removing",
);
const DEBATE = [
  /\b(?:either|alternatively|or (?:maybe|perhaps|at least|we|should)|another (?:option|way))\b|\(or /i,
  /\bwe\b/i,
  /(?<!\S)@\w/,
  cues.anyOf("better|improve\\w*|more (?:helpful|meaningful|informative|descriptive)"),
];

const count = (...facts: boolean[]): number => facts.filter(Boolean).length;

/** What the score is made of. Each grows slowly, so that no amount of one can make up for all the rest. */
export function signalsOf(reading: Reading) {
  const { title, passages, prose, identifiers, demands, kind } = reading;
  const sentences = prose.map(({ text }) => ownWords(text));
  const says = (cue: RegExp): boolean => sentences.some((text) => cue.test(text));
  const code = passages.filter(({ form }) => form === "code");
  const doubts = [ownWords(title), ...sentences].filter(
    (text) => /\w ?\?(?!\w)/.test(text) || cues.HEDGE.test(text),
  );
  const words = sentences.reduce((sum, text) => sum + text.split(" ").length, 0);
  const expectations = count(
    demands.some((text) => EXACT.test(text)),
    passages.some(({ text }) => /expect/i.test(text)),
    code.some(({ section }) => section === "expected"),
    code.some(({ text }) => REMARK_IN_CODE.test(text)),
    says(CONTRAST),
  );
  return {
    expectation: Math.log1p(expectations),
    examples: Math.log1p(Math.min(code.length, 3)),
    names: Math.log1p(Math.min(identifiers.size, 11)),
    report: count(
      kind === "bug",
      passages.some(({ section }) => section === "steps"),
    ),
    place: count(prose.some(({ text }) => PLACE.test(text))),
    cause: count(says(CAUSE)),
    fix: count(says(FIX) || code.some(({ text }) => /^(?:diff --git|@@ )/m.test(text))),
    length: Math.log1p(Math.min(words, 60)),
    doubt: Math.sqrt(doubts.length / (sentences.length + 2)),
    debate: Math.log1p(count(...DEBATE.map(says))),
    pictures: count(passages.some(({ text }) => text.includes(IMAGE))),
  } satisfies Record<string, number>;
}

/** A number for each signal. */
export type Signals = ReturnType<typeof signalsOf>;
