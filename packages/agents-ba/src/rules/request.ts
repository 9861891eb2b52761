import { asSentence, markdown, ownWords, quote, shorten } from "../text/inline.js";
import { wordsOf } from "../text/words.js";
import * as cues from "./cues.js";
import type { Reading } from "./reading.js";
import { storyAsCriterion } from "./story.js";
import { vagueWordIn } from "./vague.js";

const TITLE_TAG =
  /^(?:\[[^\]]{1,20}\]:? ?|(?:bug|feat(?:ure)?(?: request)?|enh|fix|todo)(?:\([\w -]{1,20}\))?: )/i;
const USER_ACTION =
  /^(?:export|import|download|upload|print|search|filter|sort|delete|share|invite|edit|view|browse|reset|pay|book|cancel|archive|log in|sign (?:in|up)) (?!(?:is|are|should|for|of|on|page|button|box|bar|feature)\b)/i;
const PERMISSION =
  /^(?:(?:allow|enable) (\S+(?: \S+){0,2}?) to|let (\w+s)|(\w+s) (?:can|should be able to)) (.+)/i;
const ADDED_ACTION = /^add (?:\w+ ){0,2}?((?:export|import|upload|search)\b.*)/i;

/** A title that orders a change. It reports no fault, whatever errors its description shows. */
const CHANGE =
  /^(?:avoid|drop|log(?! ?(?:in|out)\b)|move|optimi[sz]e|prevent|reduce|refactor|replace|simplify|skip|speed up) (?!(?:is|are|of|for)\b)/i;

/** The criterion for a request that states no result of its own. */
export const asDescribed = (request: string): string =>
  `The change ${quote(request, 300)} is made as the task describes`;

/** The words that name what is asked for. */
export function requestOf({ title, story }: Reading): string {
  return story ? story.wish : title.replace(TITLE_TAG, "") || title;
}

/** What a user is to do, starting with its verb, when the request says so. */
export function actionOf(reading: Reading): string | undefined {
  if (reading.story) return reading.story.isAction ? reading.story.wish : undefined;
  const request = requestOf(reading);
  return USER_ACTION.test(request)
    ? request
    : (PERMISSION.exec(request)?.[4] ?? ADDED_ACTION.exec(request)?.[1]);
}

const OPPOSITES: [RegExp, string][] = [
  [/ (?:does|do|wo)(?:n.?t| not) /, " must "],
  [/ (?:is|are)(?:n.?t| not) /, " must be "],
  [/ can(?:.?t|not) /, " can "],
  [
    / (crashes|fails|raises|throws|breaks|hangs|freezes|ignores|loses|leaks|drops|(?:returns|creates|gives|produces|generates|shows) (?:an? |the )?(?:wrong|incorrect|invalid))\b(?! to )/,
    " no longer $1",
  ],
  [/ fails? to /, " must "],
  // A bare verb may not agree with its subject, which "must" hides.
  [
    /(?<!\b(?:an?|the|to)) (crash|fail|hang)(?= (?:on|when|with|if|for|in|after|some|the)\b|$)/,
    " must not $1",
  ],
  [/^(?:can(?:.?t|not)|unable to|(?:not |im)possible to) /i, "It is possible to "],
];

/** "Export crashes on empty lists" as "Export no longer crashes on empty lists", when the title is that simple. */
function opposite(title: string): string | undefined {
  const [fault, remedy] = OPPOSITES.find(([pattern]) => pattern.test(title)) ?? [];
  if (!fault || !remedy) return undefined;
  const subject = title.slice(0, title.search(fault));
  const isMainClause = !/\b(?:when|if|that|which|because|but|fix|\w*Error)\b|:/i.test(subject);
  const isOnlyFault = !/ (?:and|but) \w+s\b|, /.test(title.slice(subject.length));
  const turned = title.replace(fault, remedy);
  return isMainClause && isOnlyFault && !/^(?:\S+ ){1,3}must work\W*$/.test(turned) ? turned : undefined;
}

function fixed({ passages }: Reading, request: string): string | undefined {
  const code = passages.filter(({ form }) => form === "code");
  const error = code.map(({ text }) => cues.ERROR_LINE.exec(text.slice(-2000))?.[0]).findLast(Boolean);
  const shown = error && `\`${shorten(error.replaceAll("`", "'").trim(), 120)}\``;
  const turned = opposite(request);
  if (turned) return shown ? `${turned} (today: ${shown})` : turned;
  if (shown) return `The example in the report no longer fails with ${shown}`;
  if (wordsOf(request).length < 4) return undefined;
  return `The reported case, ${quote(request.replace(/^fix(?:ed)? /i, ""))}, can no longer be reproduced`;
}

/** What the request itself implies, as a criterion. `undefined` when it is too vague to imply one. */
export function impliedCriterion(reading: Reading): string | undefined {
  const implied = implicationOf(reading);
  if (!implied) return undefined;
  const text = markdown(implied);
  // A developer's title that starts in lower case starts with the name of a command or a module.
  const keepsCase = reading.technical && /^[a-z]/.test(reading.title);
  return keepsCase ? text.charAt(0) + asSentence(text).slice(1) : asSentence(text);
}

function implicationOf(reading: Reading): string | undefined {
  const request = shorten(requestOf(reading), 300).replace(/\.$/, "");
  const isVague = vagueWordIn(request) && !(reading.technical && reading.kind === "bug");
  const isLoose = isVague || cues.PLACEHOLDER.test(request) || cues.TEMPLATE.test(request);
  if (!reading.english || isLoose || cues.isQuestion(request)) return undefined;
  if (reading.story) return shorten(storyAsCriterion(reading.story), 500);
  if (cues.DEMAND.test(ownWords(request))) return request;
  if (reading.technical && CHANGE.test(request) && !cues.FAULT.test(request)) return asDescribed(request);
  if (reading.kind === "bug" && !cues.REQUEST.test(request)) return fixed(reading, request);
  if (USER_ACTION.test(request) && !reading.technical)
    return `A user can ${request.charAt(0).toLowerCase()}${request.slice(1)}`;

  const permission = PERMISSION.exec(request);
  if (permission) return `${permission[1] ?? permission[2] ?? permission[3]} can ${permission[4]}`;
  const [, thing, quality] = /^make (.+) (optional|required|mandatory|\w+able)$/i.exec(request) ?? [];
  if (thing) return `${thing} must be ${quality}`;
  const [, supported] = /^(?:add support for|support|allow(?! .* to )) (.+)/i.exec(request) ?? [];
  if (supported) return `There is support for ${supported}`;
  const [, added] = /^(?:add|implement|provide|introduce|build) (.+)/i.exec(request) ?? [];
  return added && `The addition, ${quote(added, 300)}, is in place and can be used`;
}
