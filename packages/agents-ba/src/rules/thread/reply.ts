import { ownWords } from "../../text/inline.js";
import type { Passage } from "../../text/passages.js";
import { wordsOf } from "../../text/words.js";
import { anyOf, isQuestion, PLACEHOLDER } from "../cues.js";
import { isGibberish } from "../gibberish.js";

/** What a person said to one question, or to all of them. */
export interface Reply {
  stance: "accepts" | "delegates" | "refuses" | "none";
  /** What the stance is limited to, as in "your call on the format". */
  about?: string;
  /** The sentences and list items that say something. */
  statements: string[];
}

const ENGLISH_DELEGATION = anyOf(
  "your (?:call|choice|decision|pick)|up to you|you (?:decide|choose|pick)|(?:use )?your (?:best |own )?judge?ment",
  "(?:whatever|whichever|as|what) you (?:think|like|want|prefer|see fit|suggest|decide)|no preference",
  "(?:I |we )?(?:don.?t|do not) (?:mind|care)(?! about| if| that)|either (?:way )?(?:is fine|works)|leave (?:it|that|this|them|the rest) to you",
);
const OTHER_DELEGATION =
  /\b(?:(?:deine|eure|ihre) (?:entscheidung|wahl)|wie (?:du|ihr|sie) (?:meinst|meint|meinen|willst|wollt)|entscheide du|comme (?:tu veux|vous voulez)|(?:toi|vous) de voir|como (?:quieras|prefieras|preferir))\b|[你您]们?来?(?:决定|定吧|看着办)|お?任せします/;
const DELEGATION = new RegExp(`${ENGLISH_DELEGATION.source}|${OTHER_DELEGATION.source}`, "i");
const ASSENT =
  /^(?:yes|yep|yeah|y|sure|agreed?|correct|confirmed|exactly|as suggested|ja|oui|sí|да|是的?|はい)(?: please| to (?:all|both|everything)\b[^,.]*|(?![\p{L}'-]| (?!but|and|thank)[\p{L}\d]))/iu;
const WEAK_ASSENT =
  /^(?:ok(?:ay)?|fine|good|right|sounds (?:good|right|fine)|(?:that.s|that is) (?:fine|right|ok)|works for me|lgtm|👍|✅)\W*$/iu;
const TAKES_SUGGESTIONS =
  /\b(?:go|going|agree|fine|happy|ok) with (?:\w+ ){0,3}(?:suggest|default)|\b(?:accept|use|take) (?:\w+ ){0,2}suggest|\bsuggest\w+ (?:answers? )?(?:\w+ ){1,2}(?:fine|good|ok|right)\b/i;
const REFUSAL = /^(?:no|nope|nein|non|нет)(?:[,.!;:]|\s[-–—]|$)/i;

const PLEASANTRY =
  /^(?:(?:hi|hello|hey)\b[^,!.]{0,20}|(?:many )?thanks?(?: you)?(?: a lot| so much| for [^,.!]{0,60})?|thx|cheers|noted|got it|understood|ok(?:ay)?|great|cool|sorry(?: for [^,.!]{0,40})?|(?:good|great|fair) (?:questions?|points?|catch)|@[\w.-]+|(?:vielen )?danke?|merci(?: beaucoup)?|(?:muchas )?gracias|obrigad[oa]|grazie|спасибо|谢谢[你您]?|多谢|好的|收到了?|知道了|明白了?|了解(?:です|しました)?|(?:ist )?notiert|verstanden|alles klar|vielen dank|(?:bien |c.est )?noté|entendido|anotado|ありがとう(?:ございます)?)(?![\p{L}-])[\s,.!:;，。！、—–-]*/iu;
const DEFERRAL = anyOf(
  "ich (?:schaue|melde|prüfe|frage)|je (?:vais|regarde|reviens)|voy a|lo (?:reviso|miro)|vou (?:ver|verificar)",
  "(?:(?:I|we)(?:.ll| will| shall| need to| have to| am going to|.m going to)|^will|^need to|let me|let.s) (?:\\w+ ){0,2}?(?:check|look|ask|think|see|find out|get back|come back|follow up|answer|reply|respond|discuss|talk|confirm|investigate|revisit|decide|do\\W*$|update (?:this|the (?:task|ticket|description|issue))|add (?:\\w+ )?(?:details|criteria))(?! (?:the |each )?users?)",
  "get back to you|looking into|working on (?:it|this)|^on it|^checking|^asking|waiting (?:for|on)|not sure|unsure|no idea|dunno|idk",
  "(?:don.?t|do not) know|not (?:yet )?decided|^(?:later|maybe|perhaps|soon|tomorrow|pending|it depends)\\W*$|^not yet|^ask \\w+",
);
const CHATTER = anyOf(
  "(?:I|we) (?:have )?(?:discussed|talked|spoke)|(?:in|at) (?:the|our) (?:\\w+ )?(?:meeting|call)(?! \\w+s\\b)|I was (?:away|off|out)|knows more|(?:a good|a great) idea",
  "sprint|stand.?up|backlog|(?:high|low|top) priority|(?:re)?assign(?:ed|ing) (?:this|it|to)|(?:is|are) (?:\\w+ )?(?:important|urgent)|asap",
  "on (?:holiday|vacation|leave)|out of office|any updates?|^bump\\w*|^ping\\w*|^cc|^fyi|same here|me too|see above|as discussed",
  "(?:I |I.ve |I have |^)(?:just )?(?:updated|edited) the (?:description|task|ticket)|see (?:the )?(?:updated )?description|^done\\W*$",
);

function withoutPleasantries(sentence: string): string {
  let rest = sentence;
  for (let count = 0; count < 4; count++) rest = rest.replace(PLEASANTRY, "");
  return rest;
}

function saysSomething(text: string): boolean {
  const own = ownWords(text);
  if (isQuestion(text) || wordsOf(text).length === 0 || isGibberish(text)) return false;
  return !DEFERRAL.test(own) && !CHATTER.test(own) && !PLACEHOLDER.test(own) && !WEAK_ASSENT.test(text);
}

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
    if (form === "quotation" || (form === "label" && !(aimed && passages.length === 1))) return [];
    if (form !== "code") return readSentence(text, aimed);
    const isShort = text.length <= 200 && !/[\n`]/.test(text);
    return { stance: "none", statements: [isShort ? `\`${text.trim()}\`` : CODE_IN_REPLY] };
  });
  const decisive =
    parts.find(({ stance }) => stance === "delegates") ?? parts.find(({ stance }) => stance !== "none");
  return { stance: "none", ...decisive, statements: parts.flatMap(({ statements }) => statements) };
}
