// Criteria are what a person listed or labelled, in their own words. No sentence is picked for what it seems to say.
import { listedCriteria } from "@joan-agents/core";
import type { Line } from "../text/lines.js";
import { isQuestion, ownWords, withoutReferences, wordsOf } from "../text/words.js";
import { isBox, PLACEHOLDER } from "./form.js";

/** A line that only places the task beside another, as "Depends on #12" does. */
const TASK_LINK =
  /^(?:blocked (?:by|on)|blocks|depends on|part of|related to|parent|epic):? (?:#|[a-z]\w{0,20}-)\d/i;

export const isTaskLink = (text: string): boolean => TASK_LINK.test(text);

export const isOnlyPlaceholder = (text: string): boolean =>
  !/\p{L}/u.test(ownWords(text).replace(PLACEHOLDER, "")) && PLACEHOLDER.test(text);

const textsOf = (lines: Line[]): string[] => lines.map(({ text }) => text);
const isListItem = (line: Line): boolean => line.form === "bullet" || line.form === "item" || isBox(line);
const wordingOf = (text: string): string => wordsOf(text).join(" ");

/** Joins the lines of each Given, When, Then scenario. */
function withScenariosJoined(lines: string[]): string[] {
  const joined: string[] = [];
  for (const line of lines) {
    const last = joined.at(-1) ?? "";
    const isOpen = /^\W*given\b/i.test(last) && !/\bthen\b/i.test(last);
    const continues = /^\W*(?:then|and|but)\b/i.test(line) || (isOpen && /^\W*when\b/i.test(line));
    if (continues && last.length < 600 && /^\W*(?:given|when)\b/i.test(last))
      joined.push(`${joined.pop()} ${line}`);
    else joined.push(line);
  }
  return joined;
}

/** What stands under a heading or label for criteria: its list, or else its paragraphs or its table. */
function underHeading(markdown: string, allLines: Line[], own: Line[]): string[] {
  const kept = new Set(own);
  const stock = new Set(allLines.flatMap((line) => (kept.has(line) ? [] : wordingOf(line.text))));
  const items = listedCriteria(markdown).filter((item) => !stock.has(wordingOf(item)));
  if (items.length > 0) return items;
  const under = own.filter(({ section, text }) => section === "criteria" && !isQuestion(text));
  const lines = under.some(isListItem)
    ? under.filter(isListItem)
    : under.filter(({ form }) => form === "text");
  return textsOf(lines).filter((text) => !text.endsWith(":") && !/^scenario\b/i.test(text));
}

/** A checklist, or else bullets that nothing introduces. In a bug report, such bullets may be steps or symptoms. */
function unlabelledList(lines: Line[]): string[] {
  const boxes = lines.filter((line) => isBox(line) && line.section === "other");
  if (boxes.length > 1) return textsOf(boxes);
  const bullets = lines.filter(({ form }) => form === "bullet");
  const isPlain = lines.every(({ form, label, text }) => !label && form !== "code" && !/[:：]$/.test(text));
  return isPlain && bullets.length > 1 ? textsOf(bullets) : [];
}

function scenarios(lines: Line[]): string[] {
  const texts = lines
    .filter(({ form, section }) => form !== "label" && form !== "quote" && section !== "steps")
    .flatMap(({ text }) => text.split("\n").map((line) => line.trim().slice(0, 500)));
  return withScenariosJoined(texts)
    .filter((line) => /^\W*given\b(?! that| the above).*\bthen\b/i.test(line))
    .slice(0, 100);
}

/** The criteria under a heading or in a list, and any scenario. `own` is `allLines` without a form's text. */
export function listedIn(markdown: string, allLines: Line[], own: Line[]): string[] {
  const headed = withScenariosJoined(underHeading(markdown, allLines, own));
  const listed = headed.length > 0 ? headed : unlabelledList(own).filter((text) => !isTaskLink(text));
  const known = wordingOf(listed.slice(0, 100).join(" "));
  return [...listed, ...scenarios(own).filter((text) => !known.includes(wordingOf(text)))].filter(
    (text) => !isOnlyPlaceholder(text),
  );
}

/**
 * What a report labels as its expected result: the list that follows the label, or else the first line. People go on
 * to add remarks below it, so `isWhole` says whether anything else stands under the label.
 */
export function expectedResult(lines: Line[]): { criteria: string[]; isWhole: boolean } {
  const under = lines.filter(({ section, form }) => section === "expected" && form !== "label");
  const start = under[0]?.text.endsWith(":") ? 1 : 0;
  const end = under.findIndex((line, index) => index >= start && !isListItem(line));
  const list = under.slice(start, end < 0 ? undefined : end);
  const first = under.slice(0, 1).filter(({ form, text }) => form === "text" && !text.endsWith(":"));
  const criteria = textsOf(list.length > 0 ? list : first).filter(
    (text) => !isOnlyPlaceholder(text) && wordsOf(withoutReferences(text)).length > 0,
  );
  return { criteria, isWhole: criteria.length === under.length };
}
