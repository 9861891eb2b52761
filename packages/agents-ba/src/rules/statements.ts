import { listedCriteria } from "@joan-agents/core";
import { IMAGE, ownWords, plain, shorten } from "../text/inline.js";
import type { Passage } from "../text/passages.js";
import type { Section } from "../text/sections.js";
import { wordsOf } from "../text/words.js";
import * as cues from "./cues.js";
import { isGibberish } from "./gibberish.js";
import { parseStory } from "./story.js";
import { vagueWordIn } from "./vague.js";

const isOwn = (text: string): boolean =>
  text !== IMAGE &&
  !cues.BLANK.test(text) &&
  !cues.TEMPLATE.test(text) &&
  !(text.length < 80 && isGibberish(text));

/** Whether a passage is the author's own words, and neither a template's nor a list of versions. */
export const isProse = ({ form, text, section }: Passage): boolean =>
  (form === "sentence" || form === "item" || form === "task") && section !== "environment" && isOwn(text);

/** Whether a statement is definite enough to check. */
export function isTestable(text: string): boolean {
  const own = ownWords(text);
  return !cues.isQuestion(text) && !cues.PLACEHOLDER.test(own) && !cues.HEDGE.test(own) && !vagueWordIn(text);
}

/** Joins the lines of each Given, When, Then scenario. */
function scenariosIn(lines: string[]): string[] {
  const joined: string[] = [];
  for (const line of lines) {
    const last = joined.at(-1) ?? "";
    const follows = /^(?:then|and|but)\b/i.test(line) || (/^when\b/i.test(line) && !/\bthen\b/i.test(last));
    if (follows && last.length < 600 && /^(?:given|when)\b/i.test(last)) {
      joined[joined.length - 1] =
        `${last.replace(/[.,]$/, "")}, ${line.charAt(0).toLowerCase()}${line.slice(1)}`;
    } else joined.push(line);
  }
  return joined;
}

/** What stands under a heading for criteria: its list, or else its sentences or its table. */
function headed(markdown: string, prose: Passage[]): string[] {
  // Most tasks have no such heading, and are spared a second parse.
  const items = /criteria|accept|\bacs?\b|done|requirements/i.test(markdown) ? listedCriteria(markdown) : [];
  if (items.length > 0) return items.map((item) => plain(shorten(item, 1000))).filter(isOwn);
  const under = prose.filter(({ section }) => section === "criteria");
  const listed = under.filter(({ form }) => form !== "sentence");
  return (listed.length > 0 ? listed : under).map(({ text }) => text);
}

/** Boxes that a bug form makes its reporter tick. */
const PLEDGE = /^(?:I|I.ve|I.m|my)\b(?! can\b)|^(?:minimal|complete|verifiable) example|^new issue/i;

/** What an author has marked as criteria: by a heading, or else as a checklist, or else as scenarios. */
export function markedCriteria(markdown: string, passages: Passage[], prose: Passage[]): string[] {
  const criteria = scenariosIn(headed(markdown, prose)).filter(
    (line) => !line.endsWith(":") && wordsOf(line).length > 1,
  );
  if (criteria.length > 0) return criteria;

  const free = prose.filter(({ section }) => section === "other" || section === "summary");
  const tasks = free.filter(({ form, text }) => form === "task" && !PLEDGE.test(text));
  if (tasks.length > 1) return tasks.map(({ text }) => text);

  const gherkin = passages.filter(
    ({ form, text }) => form === "code" && /^(?:Feature:|Scenario|Given )/.test(text),
  );
  const lines = gherkin.flatMap(({ text }) => text.split("\n").map((line) => line.trim().slice(0, 500)));
  return scenariosIn([...free.map(({ text }) => text), ...lines]).filter((line) =>
    /^given\b.*\bthen\b/i.test(line),
  );
}

const PLACING = /^(?:put|place|display|send|hide|replace|move) (?:an?|the) /i;

const isOrder = (text: string): boolean => cues.REQUEST.test(text) || PLACING.test(text);

/** Whether a passage says how the product is to behave. After "Add …", the present tense is about what is added. */
function isBehaviour({ form, text }: Passage, followsOrder: boolean): boolean {
  const isAside = cues.STATUS_QUO.test(text) || /https?:|#\d/.test(text);
  if (isAside || wordsOf(text).length < 3) return false;
  if (cues.SCENARIO.test(text) || (cues.REQUEST.test(text) && wordsOf(text).length > 7)) return true;
  if (PLACING.test(text) && wordsOf(text).length > 5) return true;
  const isDefinite = followsOrder || form !== "sentence" || /[\d"“`]|^(?:when|if|only)\b/i.test(text);
  return isDefinite && cues.BEHAVIOUR.test(text);
}

/** A sentence that leads into code, together with that code. */
function withCode(text: string, next: Passage | undefined): string[] {
  if (next?.form !== "code" || /[.!]$/.test(text)) return text.endsWith(":") ? [] : [text];
  const code = next.text.trim();
  const shown = code.length <= 100 && !/[\n`]/.test(code) ? `\`${code}\`` : "(see the code in the task)";
  return [`${text.replace(/[:,]$/, "")}: ${shown}`];
}

const NOT_DEMANDS: Section[] = ["criteria", "actual", "questions", "excluded"];

/** The statements of what should be true afterwards. Without English cues, those are the list items. */
export function demandsIn(
  passages: Passage[],
  manner: "foreign" | "technical" | "bug" | "feature",
): string[] {
  const order = passages.findIndex(
    (passage) =>
      passage.form === "sentence" &&
      (isOrder(passage.text) ||
        (manner === "feature" && /^\w+s can /.test(passage.text) && isBehaviour(passage, false))),
  );
  return passages.flatMap((passage, index) => {
    const { form, text, section } = passage;
    if (NOT_DEMANDS.includes(section) || cues.isQuestion(text) || !isProse(passage)) return [];
    if (manner === "foreign") return form !== "sentence" && wordsOf(text).length >= 3 ? [text] : [];
    const own = ownWords(text);
    const isDemand =
      cues.DEMAND.test(own) ||
      (manner === "technical" && cues.PROPOSAL.test(own)) ||
      (manner === "feature" && isBehaviour(passage, order >= 0 && index > order));
    const isAboutToday = /^(?:currently|right now|at the moment|today)\b/i.test(own);
    const counts = section === "expected" || (isDemand && !isAboutToday && !parseStory(text));
    return counts ? withCode(text, passages[index + 1]) : [];
  });
}
