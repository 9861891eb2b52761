// Reads statuses and priorities, in the words of the tool that wrote them.
import type { Priority } from "@joan-agents/core";
import type { Source } from "./sources.js";
import { foldName, namesIn, PRIORITIES, STATUSES, type Status } from "./vocabulary.js";

const YES = /^(true|t|yes|y|x|\[x\]|✓|✔|✅|☑)\ufe0f?$/iu;
const NO = /^(false|f|no|n|0|-|\[ ?\]|❌|☐)$/iu;

function meaningOf<Meaning extends string>(
  word: string,
  words: Partial<Record<Meaning, string>> = {},
): Meaning | undefined {
  return (Object.keys(words) as Meaning[]).find((meaning) => namesIn(words[meaning]).includes(word));
}

const statusNamed = (word: string, source?: Source): Status | undefined =>
  meaningOf(word, source?.statuses) ?? meaningOf(word, STATUSES);

const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
/** A share of the work, such as "20%" or "2/5", or a sign that denies what follows it. */
const NOT_ALL = /(?<!\d|100 ?)(?!100 ?%)\d+ ?%|(?<![\d/])\d+\/\d+(?![\d/])|^!|[❌✗✘🚫⛔]/u;
/** A note that says when, as "March", "Sprint 12" and "v1.2" do. */
const WHEN = new RegExp(String.raw`\d|^${MONTH}$|^$`);

/** Whether something beside a word for done may take it back, as in "20% done" and "Done (not yet)". */
function isQualified(text: string, source?: Source): boolean {
  const notes = [...text.matchAll(/\(([^()]*)\)/g)].map(([, note = ""]) => foldName(note));
  const isHarmless = (note: string): boolean => WHEN.test(note) || statusNamed(note, source) === "done";
  // A note on a closed task gives the reason for closing it.
  return NOT_ALL.test(text) || !(/^\W*(?:closed|resolved)\b/i.test(text) || notes.every(isHarmless));
}

/** What a status means, if we know it. A date does not count, as in "Done (March)". */
export function statusOf(text: string, source?: Source): Status | undefined {
  if (text.includes("?")) return undefined;
  const word = foldName(text.slice(0, 200).replace(/\([^()]*\)|\d/g, ""));
  if (word === "") return YES.test(text) ? "done" : NO.test(text) ? "open" : undefined;
  const meaning = statusNamed(word, source);
  return meaning === "done" && isQualified(text.slice(0, 200), source) ? undefined : meaning;
}

/** What a cell under a name such as "Done" says. `undefined` is neither yes nor no. */
export function flagOf(cell: string): boolean | undefined {
  return YES.test(cell) ? true : NO.test(cell) ? false : undefined;
}

/** What a cell under a name such as "deleted" or "deleted_at" says: a flag, a time, or a database's word for no value. */
export function deletionOf(cell: string): boolean | undefined {
  if (/^(null|nil|none|n\/?a|\\N|0000-.*|0001-01-01.*)$/i.test(cell)) return false;
  return flagOf(cell) ?? (/^1$|\d{4}|\d[-./]\d/.test(cell) || undefined);
}

/** Reads `High`, `P1`, `2 - High`, `p1 - High`, `priority::high` or `High (red)`. */
export function priorityOf(text: string, source?: Source): Priority | undefined {
  const bare = text.slice(0, 100).replace(/\(\w+\)$|\bprio(rity)?\b/gi, "");
  const forms = [bare, bare.replace(/^\W*p?\d\b/i, ""), /^\W*p\d\b/i.exec(bare)?.[0] ?? ""].map(foldName);
  return forms
    .map((form) => meaningOf(form, source?.priorities) ?? meaningOf(form, PRIORITIES))
    .find(Boolean);
}

/** Whether a cell says that the task has no priority. */
export const isNoPriority = (text: string): boolean => /^(none|nopriority|0|)$/.test(foldName(text));
