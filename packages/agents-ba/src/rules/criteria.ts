import { asSentence, markdown, quote, shorten } from "../text/inline.js";
import { wordsOf } from "../text/words.js";
import * as cues from "./cues.js";
import { isTestable, type Reading } from "./reading.js";
import { storyAsCriterion } from "./story.js";
import { vagueWordIn } from "./vague.js";

/** Past this, unlisted demands are more likely an argument than a specification. */
const MOST_DEMANDS = 8;

const TITLE_TAG =
  /^(?:\[[^\]]{1,20}\]:? ?|(?:bug|feat(?:ure)?(?: request)?|enh|fix|todo)(?:\([\w -]{1,20}\))?: )/i;
const USER_ACTION =
  /^(?:export|import|download|upload|print|search|filter|sort|delete|share|invite|edit|view|browse|reset|pay|book|cancel|archive|log in|sign (?:in|up)) (?!(?:is|are|should|for|of|by|page|button|box|bar|feature)\b)/i;

/** The words that name what is asked for. */
export function requestOf({ title, story }: Reading): string {
  return story && title.includes(story.wish) ? story.wish : title.replace(TITLE_TAG, "") || title;
}

/** What the request itself implies, as a criterion. `undefined` when it is too vague to imply one. */
export function impliedCriterion(reading: Reading): string | undefined {
  const { story, kind, passages, english } = reading;
  const request = shorten(requestOf(reading), 300).replace(/\.$/, "");
  if (!english || vagueWordIn(request) || cues.PLACEHOLDER.test(request) || cues.TEMPLATE.test(request))
    return undefined;
  if (story) return shorten(storyAsCriterion(story), 500);
  if (cues.DEMAND.test(request)) return request;
  if (kind === "bug") {
    const code = passages.filter(({ form }) => form === "code");
    const error = code.map(({ text }) => cues.ERROR_LINE.exec(text.slice(-2000))?.[0]).findLast(Boolean);
    if (error)
      return `The case in the report no longer fails with \`${shorten(error.replaceAll("`", "'").trim(), 120)}\``;
    return wordsOf(request).length > 3
      ? `The case in the report no longer shows the fault ${quote(request)}`
      : undefined;
  }
  if (USER_ACTION.test(request)) return `A user can ${request.charAt(0).toLowerCase()}${request.slice(1)}`;
  const [, who, action] =
    /^(?:allow|enable) (\w+s) to (.+)/i.exec(request) ?? /^let (\w+s) (.+)/i.exec(request) ?? [];
  if (who) return `${who} can ${action}`;
  const [, thing] = /^(?:add|implement|provide|introduce|build) (.+)/i.exec(request) ?? [];
  return thing ? `The product has this addition, and a test uses it: ${thing}` : undefined;
}

/** "I would expect that it returns 1" as "It returns 1". */
function withoutAuthor(demand: string): string {
  return demand
    .replace(
      /^(?:so|but|however|also|therefore|thus|instead|ideally|IMH?O|in my opinion|(?:and|then),),? /i,
      "",
    )
    .replace(/^(?:I|we)(?: would|.d)? (?:think|believe|feel)(?: that)? (?=.*\bshould\b)/i, "")
    .replace(/^(?:I|we)(?: would|.d)? expect(?:ed)? that /i, "")
    .replace(/^(?:I|we)(?: would|.d)? expect(?:ed)? (.{1,100}?) (not )?to /i, "$1 should $2");
}

/** A statement from a task or an answer, as the Ready comment shows it. */
export const asCriterion = (text: string): string => asSentence(markdown(shorten(withoutAuthor(text), 700)));

/** The criteria that the title and the description give. The author's own list is kept as it is. */
export function statedCriteria(reading: Reading): string[] {
  const listed = reading.listed.filter(isTestable);
  if (listed.length > 0) return listed.map((text) => markdown(shorten(text, 700)));
  const demands = reading.demands.filter(isTestable).slice(0, MOST_DEMANDS);
  if (!reading.english && demands.length === 0) {
    const sentences = reading.prose.map(({ text }) => text).filter(isTestable);
    return sentences.slice(0, MOST_DEMANDS).map(asCriterion);
  }
  const shown = reading.passages.find(({ form, section }) => form === "code" && section === "expected");
  if (shown && demands.length === 0)
    demands.push("The result matches the one that the task shows as expected");
  return demands.map(asCriterion);
}
