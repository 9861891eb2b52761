// English words that make a text hard to test. They can lead to a question or lower the score, and never change a text.
import { ownWords, withoutReferences } from "../text/words.js";

/** A family of words that two readers would test differently, and the question that makes them exact. */
interface Unmeasured {
  words: RegExp;
  /** What makes such a word exact. */
  measure: RegExp;
  ask: string;
  suggestion?: string;
}

const UNMEASURED: Unmeasured[] = [
  {
    words: /\b(?:fast(?:er)?|quick(?:ly|er)|slow(?:ly)?|performant|snappy|speed up)\b/i,
    measure: /\d ?(?:ms|s|secs?|min|h|fps|%|x)(?![a-z])|\b(?:milli)?seconds?\b|\bminutes?\b/i,
    ask: "How long may it take, and with how much data?",
  },
  {
    words: /\b(?:scalable|(?:huge|large|big) (?:files?|amounts?|numbers?|data\w*|volumes?)|lots of)\b/i,
    measure: /\d/,
    ask: "What size or number must it handle?",
  },
  {
    words: /\b(?:regularly|periodically|from time to time)\b/i,
    measure: /\b(?:hour|da[iy]|night|week|month)(?:s|ly)?\b/i,
    ask: "How often?",
  },
  {
    words: /\b(?:etc|and so on|and the like)\b/i,
    measure: /\bfull list\b/i,
    ask: "What is the full list?",
    suggestion: "Only the items that the task names are included.",
  },
];

/** Praise and complaints that no number would make exact. */
const VAGUE =
  /\b(?:eas(?:y|ier|ily)|intuitive|user.friendly|modern|nicer?|good|better|improved?|optimi[sz]ed?|clean ?up|properly|as expected|(?:it|should|must|not|n.t) works?(?=\W*$)|stuff|something|sometimes|asap)\b/i;

export const isUnsure = (sentence: string): boolean =>
  /\b(?:maybe|perhaps|probably|possibly|might|somehow|not sure|unsure|no idea)\b/i.test(ownWords(sentence));

/** The first word of a sentence that needs a measure, unless `context` gives one. */
export function unmeasuredWordIn(
  sentence: string,
  context = sentence,
): (Unmeasured & { word: string }) | undefined {
  const text = ownWords(sentence);
  for (const family of UNMEASURED) {
    const word = family.words.exec(text)?.[0];
    if (word && !family.measure.test(context)) return { ...family, word };
  }
  return undefined;
}

/** Whether a sentence rests on a word that cannot be tested. A long or exact one has more to go on than that word. */
export function isVague(sentence: string): boolean {
  const isExact = /[\d"“`]/.test(withoutReferences(sentence));
  const isThin = !isExact && sentence.split(" ").length <= 14;
  return unmeasuredWordIn(sentence) !== undefined || (isThin && (VAGUE.test(sentence) || isUnsure(sentence)));
}
