// Reads statuses and priorities, in the words of the tool that wrote them.
import type { Priority } from "@joan-agents/core";
import type { Source } from "./sources.js";
import { DONE, foldName, namesIn, PRIORITIES } from "./vocabulary.js";

const byWord = (words: Source["priorities"] = {}): Map<string, Priority> =>
  new Map(
    Object.entries(words).flatMap(([level, list]) => namesIn(list).map((word) => [word, level as Priority])),
  );

const DONE_WORDS = new Set(namesIn(DONE));
const LEVELS = byWord(PRIORITIES);

/** Whether a status means that the work is finished or given up. A list such as "Done (March)" counts, and so does a tick. */
export function isDone(status: string, source: Source): boolean {
  const word = foldName(status);
  if (word === "") return isYes(status);
  if (namesIn(source.notDone).includes(word)) return false;
  return DONE_WORDS.has(word) || namesIn(source.done).includes(word) || /^\W*done\b/i.test(status);
}

/** Whether a cell says yes. */
export const isYes = (cell: string): boolean => /^(true|yes|y|x|\[x\]|✓|✔|✅)\ufe0f?$/iu.test(cell);

/** Reads `High`, `P1`, `2 - High`, `p1 - High`, `priority::high` or `High (red)`. */
export function priorityOf(text: string, source?: Source): Priority | undefined {
  const bare = text.slice(0, 100).replace(/\(\w+\)$|\bprio(rity)?\b/gi, "");
  const forms = [bare, bare.replace(/^\W*p?\d\b/i, ""), /^\W*p\d\b/i.exec(bare)?.[0] ?? ""].map(foldName);
  const own = source?.priorities && byWord(source.priorities);
  return forms.map((form) => own?.get(form) ?? LEVELS.get(form)).find(Boolean);
}

/** Whether a cell says that the task has no priority. */
export const isNoPriority = (text: string): boolean => /^(none|nopriority|0|)$/.test(foldName(text));
