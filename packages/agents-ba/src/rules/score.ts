import { ownWords } from "../text/inline.js";
import * as cues from "./cues.js";
import type { Reading } from "./reading.js";

/** How likely a report written in terms of code is to be ready. The verdict turns at 0.5. */
export function scoreOf({ passages, prose, identifiers, demands }: Reading): number {
  const code = passages.filter(({ form }) => form === "code").length;
  const doubts = prose.filter(({ text }) => cues.isQuestion(text) || cues.HEDGE.test(ownWords(text))).length;
  const sum =
    0.5 * Math.log1p(code) +
    0.4 * Math.log1p(identifiers.size) +
    0.6 * Math.min(demands.length, 1) -
    0.6 * Math.log1p(doubts);
  return 1 / (1 + Math.exp(1 - sum));
}
