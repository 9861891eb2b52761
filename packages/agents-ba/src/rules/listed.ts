import { listedCriteria } from "@joan-agents/core";
import { plain, shorten } from "../text/inline.js";
import type { Passage } from "../text/passages.js";
import { wordsOf } from "../text/words.js";
import * as cues from "./cues.js";

/** What a form makes its reporter promise. */
const PLEDGE =
  /^(?:yes, )?(?:I|we)(?:.ve|.m|.d| have| am| had| would)? (?:\w+ly |also |already )?(?:searched|checked|read the|agree|confirm(?:ed)? th|verified|looked|tried|using the latest|willing|like to (?:work|submit|help)|understand|acknowledge)|^(?:searched|checked|read the)\b|code of conduct|contributing guide|\b(?:existing|similar) issues?\b|not a duplicate/i;

/** More than a verdict can hold. It bounds the work on a hostile text. */
const MOST_SCENARIOS = 100;

const isBox = ({ form }: Passage): boolean => form === "box" || form === "ticked";

/** Joins the lines of each Given, When, Then scenario. */
function withScenariosJoined(lines: string[]): string[] {
  const joined: string[] = [];
  for (const line of lines) {
    const last = joined.at(-1) ?? "";
    const isOpen = !/\bthen\b/i.test(last) && /^given\b/i.test(last);
    const follows = /^(?:then|and|but)\b/i.test(line) || (isOpen && /^when\b/i.test(line));
    if (follows && last.length < 600 && /^(?:given|when)\b/i.test(last))
      joined[joined.length - 1] =
        `${last.replace(/[.,]$/, "")}, ${line.replace(/^\w+/, (word) => word.toLowerCase())}`;
    else joined.push(line);
  }
  return joined;
}

/** The texts of the passages, with the sentences of one line together again. */
export function wholeLines(passages: Passage[]): string[] {
  const lines = new Map<number, string>();
  for (const { line, text } of passages)
    lines.set(line, lines.has(line) ? `${lines.get(line)} ${text}` : text);
  return [...lines.values()];
}

/** What stands under a heading or label for criteria: its list, or else its paragraphs or its table. */
function underHeading(markdown: string, prose: Passage[], stock: Set<string>): string[] {
  const items = listedCriteria(markdown)
    .map((item) => plain(shorten(item, 1000)))
    .filter((item) => !stock.has(item));
  if (items.length > 0) return items;
  const under = prose.filter(({ section, text }) => section === "criteria" && !cues.isQuestion(text));
  const listed = under.filter(({ form }) => form !== "sentence");
  const lines = wholeLines(listed.length > 0 ? listed : under);
  const isTitle = (line: string, next = ""): boolean =>
    line.endsWith(":") || (/^scenario\b/i.test(line) && /^(?:given|when)\b/i.test(next));
  return lines.filter((line, index) => !isTitle(line, lines[index + 1]));
}

/**
 * The passages less a form's own boxes: pledges and what stands with them. Outside the criteria, so are boxes
 * under a question, bare options, and a list that is all ticked, which leaves nothing to do.
 */
export function withoutStockBoxes(passages: Passage[]): Passage[] {
  const groups = new Map<string, Passage[]>();
  for (const box of passages.filter(isBox)) groups.get(box.label)?.push(box) ?? groups.set(box.label, [box]);
  const isStock = ([label, boxes]: [string, Passage[]]): boolean => {
    const isTicked = boxes.every(({ form }) => form === "ticked");
    const hasPledge = boxes.some(({ text }) => PLEDGE.test(text));
    if (boxes[0]?.section === "criteria") return hasPledge && isTicked;
    return (
      isTicked ||
      label.endsWith("?") ||
      (hasPledge && label !== "") ||
      boxes.every(({ text }) => wordsOf(text).length <= 2)
    );
  };
  const stock = new Set([...groups].filter(isStock).flatMap(([, boxes]) => boxes));
  return passages.filter((each) => !stock.has(each) && !(isBox(each) && PLEDGE.test(each.text)));
}

function checklist(prose: Passage[]): string[] {
  const boxes = prose.filter((each) => isBox(each) && each.section === "other");
  return boxes.length > 1 ? boxes.map(({ text }) => text) : [];
}

/** What an author has marked as criteria: by a heading or else as a checklist, and any scenario. */
export function listedIn(markdown: string, passages: Passage[]): string[] {
  const own = new Set(withoutStockBoxes(passages));
  const stock = new Set(passages.filter((each) => !own.has(each)).map(({ text }) => text));
  const prose = [...own].filter(({ form }) => form !== "code" && form !== "label");
  const headed = withScenariosJoined(underHeading(markdown, prose, stock)).filter(
    (text) => !cues.BLANK.test(text) && wordsOf(text).length > 0,
  );
  const lines = passages
    .filter(({ form, section }) => form !== "label" && section !== "steps" && section !== "actual")
    .flatMap(({ text }) => text.split("\n").map((line) => line.trim().slice(0, 500)));
  const scenarios = withScenariosJoined(lines).filter((line) =>
    /^given (?!that|the above).*\bthen\b/i.test(line),
  );
  const listed = headed.length > 0 ? headed : checklist(prose);
  return [
    ...listed,
    ...scenarios
      .slice(0, MOST_SCENARIOS)
      .filter((each) => !listed.some((text) => text.includes(each.slice(0, -1)))),
  ];
}
