import { ownWords } from "../text/inline.js";
import { passagesOf } from "../text/passages.js";
import { wordsOf } from "../text/words.js";
import { anyOf, isQuestion, PLACEHOLDER } from "./cues.js";
import { isGibberish } from "./gibberish.js";

/** What a person said to one question, or to all of them. */
export interface Reply {
  stance: "accepts" | "delegates" | "refuses" | "none";
  /** The sentences and list items that say something. */
  statements: string[];
}

const DELEGATION = anyOf(
  "your (?:call|choice|decision|pick)|up to you|you (?:decide|choose|pick)|(?:use )?your (?:best |own )?judge?ment",
  "(?:whatever|whichever|as|what) you (?:think|like|want|prefer|see fit|suggest|decide)|no preference",
  "(?:I |we )?(?:don.?t|do not) (?:mind|care)|either (?:way|is fine)|leave (?:it|that|this|them|the rest) to you",
);
const ASSENT =
  /^(?:yes|yep|yeah|y|sure|agreed?|correct|confirmed|exactly|as suggested|ja|oui|sí|да|是的?|はい)(?![\p{L}'-])(?: (?:please|to (?:all|both|everything)\b[^,.]*))?/iu;
const WEAK_ASSENT =
  /^(?:ok(?:ay)?|fine|good|right|sounds (?:good|right|fine)|(?:that.s|that is) (?:fine|right|ok)|works for me|lgtm|👍|✅)\W*$/iu;
const TAKES_SUGGESTIONS =
  /\b(?:go|going|agree|fine|happy|ok) with (?:\w+ ){0,3}(?:suggest|default)|\b(?:accept|use|take) (?:\w+ ){0,2}suggest|\bsuggest\w+ (?:answers? )?(?:\w+ ){1,2}(?:fine|good|ok|right)\b/i;
const REFUSAL = /^(?:no|nope|nein|non|нет)(?:[,.!;:]|\s[-–—]|$)/i;

const PLEASANTRY =
  /^(?:(?:hi|hello|hey)\b[^,!.]{0,20}|(?:many )?thanks?(?: you)?(?: a lot| so much| for [^,.!]{0,60})?|thx|cheers|noted|got it|understood|ok(?:ay)?|great|cool|sorry(?: for [^,.!]{0,40})?|(?:good|great|fair) (?:questions?|points?|catch)|@[\w.-]+|(?:vielen )?danke?|merci(?: beaucoup)?|(?:muchas )?gracias|obrigad[oa]|grazie|спасибо|谢谢|ありがとう(?:ございます)?)(?![\p{L}-])[\s,.!:;，。—–-]*/iu;
const DEFERRAL = anyOf(
  "(?:(?:I|we)(?:.ll| will| shall| need to| have to| am going to|.m going to)|^will|^need to|let me|let.s) (?:\\w+ ){0,2}?(?:check|look|ask|think|see|find out|get back|come back|follow up|answer|reply|respond|discuss|talk|confirm|investigate|revisit|decide|do\\W*$|update (?:this|the (?:task|ticket|description|issue))|add (?:\\w+ )?(?:details|criteria))",
  "get back to you|looking into|working on (?:it|this)|^on it|^checking|^asking|waiting (?:for|on)|not sure|unsure|no idea|dunno|idk",
  "(?:don.?t|do not) know|not (?:yet )?decided|^(?:later|maybe|perhaps|soon|tomorrow|pending|it depends)\\W*$|^not yet|^ask \\w+",
);
const CHATTER = anyOf(
  "sprint|stand.?up|backlog|(?:high|low|top) priority|(?:re)?assign(?:ed|ing) (?:this|it|to)|(?:this|it) is (?:\\w+ )?(?:important|urgent)|asap",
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

/** Reads a reply. "OK" agrees only when it is `aimed` at one question: otherwise it just acknowledges. */
export function readReply(markdown: string, aimed: boolean): Reply {
  const reply: Reply = { stance: "none", statements: [] };
  for (const { form, text } of passagesOf(markdown)) {
    if (form === "label" || form === "quotation") continue;
    if (form === "code") {
      reply.statements.push(text.length <= 200 && !/[\n`]/.test(text) ? `\`${text.trim()}\`` : CODE_IN_REPLY);
      continue;
    }
    const said = withoutPleasantries(text);
    const [opening] = ASSENT.exec(said) ?? REFUSAL.exec(said) ?? [];
    const rest = withoutPleasantries(said.slice(opening?.length).replace(/^[\s,.!:;—–-]+/, ""));
    if (isQuestion(said) || (DEFERRAL.test(rest) && !DELEGATION.test(rest))) continue;

    if (DELEGATION.test(said)) reply.stance = "delegates";
    else if (TAKES_SUGGESTIONS.test(said) || (aimed && WEAK_ASSENT.test(text))) reply.stance = "accepts";
    else {
      // "Yes, but only for admins" replaces the suggestion, so that the two cannot contradict each other.
      const agrees = ASSENT.test(said) && !/^(?:but|except)\b/i.test(rest);
      if (opening && reply.stance === "none") reply.stance = agrees ? "accepts" : "refuses";
      if (saysSomething(rest) && !rest.endsWith(":"))
        reply.statements.push(rest.replace(/^(?:but|and) /i, ""));
    }
  }
  return reply;
}

/** Stands for a block of code in a reply. */
export const CODE_IN_REPLY = "As in the code given in the thread";

const NUMBER =
  /(?<=^[ *_-]{0,4}|[,;.!] )(?:(?:[QqAa#]|[Rr]e:? |[Qq]uestion |[Aa]nswer |[Ff]or |\()?([1-9](?:(?:, ?| and | ?[&+–-] ?)[1-9]){0,4})(?:[:：)]|\.(?!\d)| [-–—=](?= )| (?=(?:yes|no|ok|your call)\b))|[Qq]([1-9]) )\**/gm;

function numbersIn(list: string): number[] {
  const numbers = (list.match(/\d/g) ?? []).map(Number);
  const [first = 0, last = 0] = numbers;
  const isRange = numbers.length === 2 && /[–-]/.test(list) && first < last;
  return isRange ? Array.from({ length: last - first + 1 }, (_, offset) => first + offset) : numbers;
}

/** Splits "1: yes, 2 and 3: your call" by question. What is said to no question in particular comes under 0. */
export function splitByNumber(comment: string, questions: number): Map<number, string> {
  const parts = new Map<number, string>();
  let current = [0];
  let start = 0;
  const close = (end: number): void => {
    for (const number of current) parts.set(number, comment.slice(start, end).trim().replace(/[,;]$/, ""));
  };
  for (const match of comment.matchAll(NUMBER)) {
    const numbers = numbersIn(match[1] ?? match[2] ?? "");
    const before = comment.slice(Math.max(start, match.index - 40), match.index);
    // A numbered list of criteria or steps is one answer, not several.
    if (numbers[0] === 1 && /(?:criteria|steps|reproduce|\bACs?)[\s:*]*$/i.test(before)) break;
    if (numbers.some((number) => number > questions || parts.has(number) || current.includes(number)))
      continue;
    close(match.index);
    current = numbers;
    start = match.index + match[0].length;
  }
  close(comment.length);
  return parts;
}
