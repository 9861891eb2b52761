// What people answer to a recommendation. Code reads only the plain cases, and a model all the rest.
import type { Recommendation } from "../contracts/verdict.js";
import { isNearMiss, isPlainAssent, readCommand, sentences, spokenText } from "./commands.js";
import type { Entry } from "./thread.js";

type Kind = Recommendation["kind"];

const NO =
  /^\W*(?:no|nope|nah|nein|non|não|nee|nej|nie|нет|いいえ|不是)(?:\s*[,.!:;、。，–—-]|\s*$| (?:it|this|that|they)\b)/iu;
/** "No, you're right" agrees. */
const CONCESSION = /\byou(?:'re| are) right\b|\b(?:it|this|that)(?:'s| is) (?:the same|a dup)/i;
const REFUSAL = new RegExp(
  [
    "(?<!\\b(?:no|not|nothing|n't) (?:\\w+ )?)\\b(?:differs?|different|disagree|unrelated)\\b",
    "(?:\\bnot|n't) (?:(?:an?|the|really|quite|yet|just|been|be|to) )*(?:dup\\w*|same|fixed|done|question|split)\\b",
    "\\bstill (?:happen|occur|fail|broken|need|reproduc|crash|see)",
    "\\bkeep (?:it|this)(?: task| issue)? (?:open|whole|together|as)\\b|\\bno split\\b",
    "\\b(?:build|plan|do) (?:it|this) (?:anyway|all the same|as one)\\b",
  ].join("|"),
  "i",
);
/** "No, merge parts 2 and 3" wants another split, and not none. */
const OTHER_SPLIT =
  /\bparts? \d|\b(?:merge|combine)\b|(?<!(?:\bnot|n't|\bnever) (?:\w+ ){0,2})\bsplit (?:it|this|in|into|by)\b/i;
const AGREEMENT =
  /\b(?:(?:it|this|that)(?:'s| is) )?(?:an? )?(?:(?:already )?(?:done|fixed)|dup(?:e|licate)|the same|right|correct|true|indeed)\b|\byou(?:'re| are)\b|\bgood catch\b|\b(?:clos(?:e|ing)|split)(?: it| this)?\b/gi;

/** A comment's sentences, less the number of the question that they answer. */
function sentencesOf({ own }: Entry): string[] {
  const text = spokenText(own?.blocks ?? []).replaceAll("’", "'");
  return sentences(text.replace(/^\d[.:)]\s*/gm, "")).filter((sentence) => sentence.trim());
}

export function asksForSplit(entry: Entry): boolean {
  return sentencesOf(entry).some((sentence) => OTHER_SPLIT.test(sentence));
}

/** Whether a comment plainly says no. A question says nothing. */
export function declines(entry: Entry, kind: Kind): boolean {
  if (kind === "split" && asksForSplit(entry)) return false;
  const statements = sentencesOf(entry).filter((sentence) => !/[?？]\s*$/.test(sentence));
  const concedes = statements.some((sentence) => CONCESSION.test(sentence));
  return statements.some((sentence) => (NO.test(sentence) && !concedes) || REFUSAL.test(sentence));
}

/** Whether a comment says yes and nothing else, not even a command. */
export function agrees(entry: Entry): boolean {
  if (isNearMiss(entry.own?.blocks ?? [])) return false;
  const all = sentencesOf(entry);
  return all.length > 0 && all.every((sentence) => isPlainAssent(sentence.replace(AGREEMENT, " ")));
}

/** Whether a comment only agrees or tries to approve, so that a model would have nothing to judge. */
export function saysNothingNew(entry: Entry, kind: Kind): boolean {
  if (agrees(entry)) return true;
  if (kind !== "split" || declines(entry, kind)) return false;
  const blocks = entry.own?.blocks ?? [];
  const command = readCommand(blocks, "split");
  return command ? command !== "revise" : isNearMiss(blocks);
}
