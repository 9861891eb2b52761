// Reads one cell, which in JSON can hold any value.

import { adfToMarkdown } from "@joan-agents/adf";
import { InputError } from "@joan-agents/core";
import { isRecord } from "@joan-agents/core/internal";
import { NodeHtmlMarkdown } from "node-html-markdown";
import { placeOf, type Row } from "./columns.js";
import type { Extraction } from "./sources.js";
import { wikiToMarkdown } from "./wiki.js";

const HTML_TAG =
  /<\/(?:div|p|li|span|b|i|a|td|h\d|pre|strong|em|code)>|<(?:br|img|hr|p|div|li)\b[^<>]*>|&(?:nbsp|quot|amp|lt|gt);/i;
const MAX_VALUE_DEPTH = 4;

function htmlToMarkdown(html: string): string {
  if (!HTML_TAG.test(html)) return html;
  // Azure DevOps makes each line a `div`, and people type "- " and "1." at their starts to make lists.
  const options = {
    bulletMarker: "-",
    useInlineLinks: true,
    // An underscore inside a name such as `due_date` is no emphasis, and the name must stay searchable.
    globalEscape: [/[`*]|\\(?!\w)|\b_/g, "\\$&"] as [RegExp, string],
    lineStartEscape: [/^>/gm, "\\>"] as [RegExp, string],
  };
  return NodeHtmlMarkdown.translate(html, options).replaceAll("\u00a0", " ");
}

/** A line of a checklist. */
export const checkbox = (text: string, isDone: boolean): string => `- [${isDone ? "x" : " "}] ${text}`;

function listItem(item: unknown, isNested = false): string | undefined {
  if (!isRecord(item)) return typeof item === "string" ? `- ${item}` : undefined;
  const text = item.name ?? item.title ?? item.text ?? item.description;
  if (Array.isArray(item.checkItems) && !isNested) {
    const items = item.checkItems.flatMap((inner) => listItem(inner, true) ?? []).join("\n");
    return `${typeof text === "string" && text !== "Checklist" ? `### ${text}\n\n` : ""}${items}\n`;
  }
  if (typeof text !== "string") return undefined;
  return checkbox(text, item.state === "complete" || item.complete === true || item.checked === true);
}

/** A cell as text, with its markup as the file has it. */
export function textAt(row: Row, at: number): string {
  const value = row.values[at] ?? "";
  if (typeof value !== "object") return String(value);
  if (isRecord(value) && value.type === "doc") return adfToMarkdown({ ...value, type: "doc" });
  const items = Array.isArray(value) ? value.map((item) => listItem(item)) : [undefined];
  if (!items.includes(undefined)) return items.join("\n").trimEnd();
  throw new InputError(`${placeOf(row)}: "${row.header.names[at]}" must be text.`);
}

/** A cell as Markdown. */
export function markdownAt(row: Row, at: number): string {
  const text = textAt(row, at);
  const { markup } = row.header.source;
  if (typeof row.values[at] !== "string" || !markup) return text;
  try {
    return markup === "html" ? htmlToMarkdown(text) : wikiToMarkdown(text);
  } catch (cause) {
    throw new InputError(`${placeOf(row)}: "${row.header.names[at]}" is nested too deeply to read.`, {
      cause,
    });
  }
}

/** The items of a list or of a GraphQL connection, or else the value alone. */
function itemsOf(value: unknown): unknown[] {
  const list = isRecord(value) && Array.isArray(value.nodes) ? value.nodes : value;
  return (Array.isArray(list) ? list : [list]).filter((item) => item !== undefined && item !== null);
}

/** The words in a cell. An object stands for the first of `keys` that it has. */
export function wordsIn(value: unknown, keys: readonly string[] = ["name", "title", "url"]): string[] {
  return itemsOf(value)
    .map((item) => (isRecord(item) ? keys.map((key) => item[key]).find(Boolean) : item))
    .flatMap((item) => (typeof item === "object" ? [] : String(item ?? "").trim() || []));
}

function follow(item: unknown, path = ""): unknown[] {
  return path
    .split(".")
    .filter(Boolean)
    .reduce((items, key) => items.flatMap((one) => (isRecord(one) ? itemsOf(one[key]) : [])), [item]);
}

/** The values that an extraction finds in a cell. */
export function extract(value: unknown, { where, path, match }: Extraction): string[] {
  const items = itemsOf(value).filter(
    (item) => !where || wordsIn(follow(item, where[0])).some((word) => where[1].test(word)),
  );
  const found = items.flatMap((item) => follow(item, path));
  // An object with no name still shows that the cell is filled.
  const words = found.flatMap((item) => (isRecord(item) ? (wordsIn(item)[0] ?? "object") : wordsIn(item)));
  return match
    ? words.flatMap((word) => Array.from(word.matchAll(match), (groups) => groups[1] ?? ""))
    : words;
}

/** Whether a cell holds any text. Numbers, flags and dates are not text. */
export function holdsText(value: unknown, depth = 0): boolean {
  if (typeof value === "string") {
    return /\p{L}/u.test(value) && !/^(true|false|\d{4}-\d\d-\d\dT[\d:.+-]+Z?)$/i.test(value);
  }
  if (typeof value !== "object" || value === null || depth === MAX_VALUE_DEPTH) return false;
  return Object.values(value).some((inner) => holdsText(inner, depth + 1));
}
