import { ownWords } from "../text/inline.js";
import { anyOf } from "./cues.js";

/** A family of words that two readers would test differently. */
export interface Vagueness {
  words: RegExp;
  /** What makes such a word exact. Without it, any testable criteria do. */
  measure?: RegExp;
  ask: string;
  suggestion?: string;
}

const FAMILIES: Vagueness[] = [
  {
    words: anyOf(
      "fast(?:er)?|quick(?:ly|er)?(?! (?:start|links?|actions?|view))|slow(?:ly)?|performant|snappy|speed up|real.time|timely|instantly",
    ),
    measure:
      /\d ?(?:ms|s|secs?|min|h|fps|%|x)(?![a-z])|\b(?:\d+|an?|one|two|three|five|ten) ?(?:milli)?(?:second|minute|hour)/i,
    ask: "What time limit would a test check, and with how much data?",
    suggestion: "It takes at most 2 seconds with today's amount of data.",
  },
  {
    words: anyOf(
      "scalable|huge|(?:large|big|small) (?:files?|amounts?|numbers?|data\\w*|volumes?)|lots of|a lot of|(?<!how |as |to.)many(?!-)",
    ),
    measure: /\d/,
    ask: "What size or number must it handle?",
    suggestion: "It handles ten times the largest case that exists today.",
  },
  {
    words: anyOf("regularly|periodic(?:ally)?|frequently|from time to time"),
    measure: anyOf(
      "hourly|daily|nightly|weekly|monthly|(?:every|each|once an?|per) (?:\\w+ )?(?:minute|hour|\\w*day|night|week|month)s?",
    ),
    ask: "How often?",
    suggestion: "It happens once a day.",
  },
  {
    words: /\b(?:etc\b|and so on\b|and more\b(?! \w)|and the like\b|various\b|things like\b)/i,
    ask: "What is the full list?",
    suggestion: "Only the items that the task names are included.",
  },
  {
    words: anyOf(
      "(?:easy|easier)(?! to (?!use|find|navigate))|easily|intuitive(?:ly)?|user.friendly|seamless(?:ly)?|effortless(?:ly)?|minimal effort|convenient(?:ly)?",
    ),
    ask: "What would a test count, such as steps or clicks?",
    suggestion: "It takes at most three steps, with no need for instructions.",
  },
  {
    words: anyOf(
      "modern|beautiful|pretty(?! \\w)|prettier|nice(?:r|ly)?(?! (?:to|if))|attractive|looks? (?:good|great|better)|polished|sleek|(?:good|great|pleasant) (?:UI|UX|design|look|(?:user )?experience)",
    ),
    ask: "Is there a design or an existing screen to match?",
    suggestion: "It uses the product's existing components and styles.",
  },
  {
    words: anyOf(
      "(?<=be |is |are |more |and |it )secure|securely|robust|reliabl[ey]|flexible|efficient(?:ly)?",
    ),
    ask: "Which failure or misuse must it withstand?",
  },
  {
    words: anyOf("better|improved?|optimi[sz]ed?|enhanced?|clean ?up|revamp"),
    ask: "What falls short today, and what should it be afterwards?",
  },
  {
    words: anyOf(
      "easy|easier|properly|appropriate(?:ly)?|gracefully|reasonabl[ey]|adequate(?:ly)?|suitable|as (?:needed|expected)|works? (?:well|correctly|fine)|it works|stuff",
    ),
    ask: "What exactly would a tester see?",
  },
];

/** The first vague word of a sentence, with its family. A sentence that gives a measure has none. */
export function vagueWordIn(sentence: string): (Vagueness & { word: string }) | undefined {
  const text = ownWords(sentence);
  for (const family of FAMILIES) {
    const word = family.words.exec(text)?.[0];
    if (word && !(family.measure ?? /\d/).test(sentence)) return { ...family, word };
  }
  return undefined;
}
