// Reads statuses and priorities, in the words of the tool that wrote them.
import type { Priority } from "@joan-agents/core";
import type { Source } from "./sources.js";
import { foldName, namesIn, PRIORITIES, STATUSES, type Status } from "./vocabulary.js";

const YES = /^(true|yes|y|x|\[x\]|✓|✔|✅|☑)\ufe0f?$/iu;
const NO = /^(false|no|n|0|-|\[ ?\]|❌|☐)$/iu;

function meaningOf<Meaning extends string>(
  word: string,
  words: Partial<Record<Meaning, string>> = {},
): Meaning | undefined {
  return (Object.keys(words) as Meaning[]).find((meaning) => namesIn(words[meaning]).includes(word));
}

/** What a status means, if we know it. A note in brackets or a date does not count, as in "Done (March)". */
export function statusOf(text: string, source?: Source): Status | undefined {
  if (text.includes("?")) return undefined;
  const word = foldName(text.slice(0, 200).replace(/\([^()]*\)|\d/g, ""));
  if (word === "") return YES.test(text) ? "done" : NO.test(text) ? "open" : undefined;
  return meaningOf(word, source?.statuses) ?? meaningOf(word, STATUSES);
}

/** What a cell under a name such as "Done" says. `undefined` is neither yes nor no. */
export function flagOf(cell: string): boolean | undefined {
  return YES.test(cell) ? true : NO.test(cell) ? false : undefined;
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
