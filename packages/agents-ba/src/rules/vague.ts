import { ownWords } from "../text/inline.js";
import { anyOf } from "./cues.js";

/** A family of words that two readers would test differently, and the question that makes them exact. */
interface Vagueness {
  words: RegExp;
  /** What makes such a word exact. */
  measure: RegExp;
  ask: string;
  suggestion?: string;
}

const FAMILIES: Vagueness[] = [
  {
    words: anyOf(
      "fast(?:er)?|quick(?:ly|er)?(?! (?:start|links?|actions?|view))|slow(?:ly)?|performant|snappy|speed up",
    ),
    measure:
      /\d ?(?:ms|s|secs?|min|h|fps|%|x)(?![a-z])|\b(?:\d+|an?|one|two|three|five|ten) ?(?:milli)?(?:second|minute|hour)/i,
    ask: "How long may it take, and with how much data?",
  },
  {
    words: anyOf("scalable|(?:huge|large|big) (?:files?|amounts?|numbers?|data\\w*|volumes?)|lots of"),
    measure: /\d/,
    ask: "What size or number must it handle?",
  },
  {
    words: anyOf("regularly|periodic(?:ally)?|from time to time"),
    measure: anyOf(
      "hourly|daily|nightly|weekly|monthly|(?:every|each|once an?|per) (?:\\w+ )?(?:minute|hour|\\w*day|night|week|month)s?",
    ),
    ask: "How often?",
  },
  {
    words: /\b(?:etc\b|and so on\b|and the like\b)/i,
    measure: /\bfull list\b/i,
    ask: "What is the full list?",
    suggestion: "Only the items that the task names are included.",
  },
];

/** Praise that no number would make exact. */
const PRAISE = anyOf(
  "(?:easy|easier)(?! to (?!use|find|navigate))|easily|intuitive(?:ly)?|user.friendly|seamless(?:ly)?|modern|beautiful|prettier|nice(?:r|ly)?(?! (?:to|if))",
  "looks? (?:good|great)|polished|(?<=be |is |are |more )(?:secure|robust|reliable|flexible|efficient|good|great)|better|improved?|optimi[sz]ed?|clean ?up",
  "properly|appropriate(?:ly)?|gracefully|as (?:needed|expected)|works? (?:well|correctly|fine)|(?:it|should|must) works?(?=\\W*$)|stuff|something",
);

/** The first word of a sentence that needs a measure and has none, with its family. */
export function unmeasuredWordIn(sentence: string): (Vagueness & { word: string }) | undefined {
  const text = ownWords(sentence);
  for (const family of FAMILIES) {
    const word = family.words.exec(text)?.[0];
    if (word && !family.measure.test(sentence)) return { ...family, word };
  }
  return undefined;
}

/** Whether a sentence rests on a word that cannot be tested. A long one has more to go on than its praise. */
export function isVague(sentence: string): boolean {
  // Another task's number makes nothing exact.
  const isThin =
    !/[\d"“`]/.test(sentence.replace(/(?:#|\b[A-Z]{1,10}-)\d+/g, "")) && sentence.split(" ").length <= 12;
  return unmeasuredWordIn(sentence) !== undefined || (isThin && PRAISE.test(sentence));
}
