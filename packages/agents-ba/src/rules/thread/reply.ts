import { ownWords } from "../../text/inline.js";
import type { Passage } from "../../text/passages.js";
import { wordsOf } from "../../text/words.js";
import { isQuestion, PLACEHOLDER } from "../cues.js";
import { DEFERRAL, DELEGATION, isSmallTalk, withoutPleasantries } from "../small-talk.js";

/** What a person said to one question, or to all of them. */
export interface Reply {
  stance: "accepts" | "delegates" | "refuses" | "none";
  /** What the stance is limited to, as in "your call on the format". */
  about?: string;
  /** The sentences and list items that say something. */
  statements: string[];
}

const ASSENT =
  /^(?:yes|yep|yeah|y|sure|agreed?|correct|confirmed|exactly|as suggested|ja|oui|sí|да|是的?|はい)(?: please| to (?:all|both|everything)\b[^,.]*|(?![\p{L}'-]| (?!but|and|thank)[\p{L}\d]))/iu;
const WEAK_ASSENT =
  /^(?:ok(?:ay)?|fine|good|right|sounds (?:good|right|fine)|(?:that.s|that is) (?:fine|right|ok)|works for me|lgtm|👍|✅)\W*$/iu;
const TAKES_SUGGESTIONS =
  /\b(?:go|going|agree|fine|happy|ok) with (?:\w+ ){0,3}(?:suggest|default)|\b(?:accept|use|take) (?:\w+ ){0,2}suggest|\bsuggest\w+ (?:answers? )?(?:\w+ ){1,2}(?:fine|good|ok|right)\b/i;
const REFUSAL = /^(?:no|nope|nein|non|нет)(?:[,.!;:]|\s[-–—]|$)/i;

const saysSomething = (text: string): boolean =>
  !isQuestion(text) && !PLACEHOLDER.test(ownWords(text)) && !WEAK_ASSENT.test(text) && !isSmallTalk(text);

/** Stands for a block of code in a reply. */
export const CODE_IN_REPLY = "see the code in the thread";

/** "CSV, and your call on the rest": the clause that hands over, and what is said beside it. */
function readDelegation(sentence: string): Reply {
  const clauses = sentence.split(/(?<=[,;]) /);
  const clause = clauses.find((each) => DELEGATION.test(each)) ?? "";
  const beside = clauses
    .filter((each) => each !== clause)
    .join(" ")
    .replace(/[,;]$/, "");
  const about =
    /\b(?:on|for|about|regarding) (?!all\b|every|both|the (?:rest|others)|these|those|th(?:is|at)\W*$)(.+)/i.exec(
      clause,
    )?.[1];
  const statements = wordsOf(beside).length > 2 && saysSomething(beside) ? [beside] : [];
  return { stance: "delegates", about, statements };
}

function readSentence(text: string, aimed: boolean): Reply {
  const said = withoutPleasantries(text);
  if (isQuestion(said)) return { stance: "none", statements: [] };
  if (DELEGATION.test(said)) return readDelegation(said);
  if (TAKES_SUGGESTIONS.test(said) || (aimed && WEAK_ASSENT.test(text)))
    return { stance: "accepts", statements: [] };

  const [opening] = ASSENT.exec(said) ?? REFUSAL.exec(said) ?? [];
  const rest = withoutPleasantries(said.slice(opening?.length).replace(/^[\s,.!:;—–-]+/, ""));
  const statements = saysSomething(rest) && !rest.endsWith(":") ? [rest.replace(/^(?:but|and) /i, "")] : [];
  if (!opening || DEFERRAL.test(rest)) return { stance: "none", statements };
  // "Yes, but only for admins" replaces the suggestion, so that the two cannot contradict each other.
  const agrees = ASSENT.test(said) && !/^(?:but|except)\b/i.test(rest);
  return { stance: agrees ? "accepts" : "refuses", statements };
}

/** Reads a reply. "OK" agrees only when it is `aimed` at one question: otherwise it just acknowledges. */
export function readReply(passages: Passage[], aimed: boolean): Reply {
  const parts = passages.flatMap(({ form, text }): Reply | [] => {
    if (form === "label" && !(aimed && passages.length === 1)) return [];
    if (form !== "code") return readSentence(text, aimed);
    const isShort = text.length <= 200 && !/[\n`]/.test(text);
    return { stance: "none", statements: [isShort ? `\`${text.trim()}\`` : CODE_IN_REPLY] };
  });
  const decisive =
    parts.find(({ stance }) => stance === "delegates") ?? parts.find(({ stance }) => stance !== "none");
  return { stance: "none", ...decisive, statements: parts.flatMap(({ statements }) => statements) };
}
