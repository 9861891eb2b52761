import { listedCriteria } from "@joan-agents/core";
import { plain, shorten } from "../text/inline.js";
import type { Passage } from "../text/passages.js";
import { wordsOf } from "../text/words.js";
import * as cues from "./cues.js";

/** What a form makes its reporter promise. */
const PLEDGE =
  /^(?:yes, )?(?:I|we)(?:.ve|.m|.d| have| am| had| would)? (?:\w+ly |also |already )?(?:search|check|read|agree|confirm|verif|look|tried|using|running|willing|like to (?:work|submit|help)|understand|acknowledge|updated|included|provided|added)|^(?:searched|checked|read the|follow our)\b|^(?:minimal|complete|verifiable) example|^new issue|code of conduct|contributing guide|\b(?:existing|duplicate|similar) issues?\b|not a duplicate/i;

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
function underHeading(markdown: string, prose: Passage[]): string[] {
  const items = listedCriteria(markdown).map((item) => plain(shorten(item, 1000)));
  if (items.length > 0) return items;
  const under = prose.filter(({ section, text }) => section === "criteria" && !cues.isQuestion(text));
  const listed = under.filter(({ form }) => form !== "sentence");
  const lines = wholeLines(listed.length > 0 ? listed : under);
  const isTitle = (line: string, next = ""): boolean =>
    line.endsWith(":") || (/^scenario\b/i.test(line) && /^(?:given|when)\b/i.test(next));
  return lines.filter((line, index) => !isTitle(line, lines[index + 1]));
}

/** The passages less a form's own boxes: pledges, what stands with them or under a question, and bare options. */
export function withoutStockBoxes(passages: Passage[]): Passage[] {
  const isBox = ({ form, section }: Passage): boolean => form === "task" && section !== "criteria";
  const groups = new Map<string, string[]>();
  for (const { label, text } of passages.filter(isBox))
    groups.get(label)?.push(text) ?? groups.set(label, [text]);
  const isStock = ([label, texts]: [string, string[]]): boolean =>
    label.endsWith("?") ||
    (label !== "" && texts.some((text) => PLEDGE.test(text))) ||
    texts.every((text) => wordsOf(text).length <= 2);
  const stock = new Set([...groups].filter(isStock).map(([label]) => label));
  return passages.filter(
    (each) => !(isBox(each) && stock.has(each.label)) && !(each.form === "task" && PLEDGE.test(each.text)),
  );
}

function checklist(prose: Passage[]): string[] {
  const boxes = prose.filter(({ form, section }) => form === "task" && section === "other");
  return boxes.length > 1 ? boxes.map(({ text }) => text) : [];
}

/** What an author has marked as criteria: by a heading or else as a checklist, and any scenario. */
export function listedIn(markdown: string, passages: Passage[]): string[] {
  const prose = passages.filter(({ form }) => form !== "code" && form !== "label");
  const headed = withScenariosJoined(underHeading(markdown, prose)).filter(
    (text) => !PLEDGE.test(text) && !cues.BLANK.test(text) && wordsOf(text).length > 0,
  );
  const lines = passages
    .filter(({ form, section }) => form !== "label" && section !== "steps" && section !== "actual")
    .flatMap(({ text }) => text.split("\n").map((line) => line.trim().slice(0, 500)));
  const scenarios = withScenariosJoined(lines).filter((line) =>
    /^given (?!that|the above).*\bthen\b/i.test(line),
  );
  const listed = headed.length > 0 ? headed : checklist(prose);
  return [...listed, ...scenarios.filter((each) => !listed.some((text) => text.includes(each.slice(0, -1))))];
}
