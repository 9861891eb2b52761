import type { Task } from "@joan-agents/core";
import { type Connection, withoutBlock } from "@joan-agents/core/internal";
import { withoutLinkLines } from "./board-links.js";
import { placeOf } from "./columns.js";
import type { BacklogTask } from "./task.js";
import { withPlainSpaces } from "./text.js";

/** What survives when a tracker rewrites Markdown: the words, without list numbers and the targets of links. */
function wordsOf(description: string): string {
  return withoutLinkLines(withoutBlock(description))
    .replace(/\]\([^\s()[\]]*\)|^[ \t]*\d+[.)]\s|&\w+;|\[[xX]\]/gm, "")
    .replace(/[^\p{L}\p{N}]/gu, "");
}

const titleOf = ({ title }: { title: string }): string => withPlainSpaces(title).replace(/\s+/g, " ").trim();

const textsOf = ({ description, plain }: BacklogTask): string[] =>
  [description, plain?.description ?? description].map(wordsOf);

/** Whether a task still has the row's title, or else its description. */
function resembles(task: Task, row: BacklogTask): boolean {
  const words = wordsOf(task.description);
  return titleOf(task) === titleOf(row) || (words !== "" && textsOf(row).includes(words));
}

/** A row, the id that it has or will have on the board, and its task if it has one. */
export interface Placed {
  row: BacklogTask;
  id: string;
  task?: Task;
}

/**
 * Finds the rows that were imported before, under any id that they can have had. `find` gives the task that an id
 * became. When a repository's numbers belong to other tasks, all of its new rows take ids with its name.
 */
export async function placeRows(
  rows: readonly BacklogTask[],
  find: (id: string, row: BacklogTask) => Promise<Task | undefined>,
): Promise<Placed[]> {
  const [ownScopes, clashingScopes] = [new Set<string>(), new Set<string>()];
  const found = [];
  for (const row of rows) {
    const { scope, plain } = row;
    const scoped = scope && (await find(scope.id, row));
    const earlier = plain && plain.id !== row.id ? await find(plain.id, row) : undefined;
    const numbered = row.id === scope?.id ? undefined : await find(row.id, row);
    // A bare number may be another repository's, but an id made from the row's text is this row's.
    const isEarlier = earlier && (plain?.id.startsWith("row-") || resembles(earlier, row));
    const task = scoped ?? (isEarlier ? earlier : undefined);
    found.push({ row, task, numbered });
    if (!scope) continue;
    if (scoped) clashingScopes.add(scope.name);
    else if (numbered && !task) (resembles(numbered, row) ? ownScopes : clashingScopes).add(scope.name);
  }
  return found.map(({ row, task, numbered }) => {
    const { scope } = row;
    if (!scope || !clashingScopes.has(scope.name) || ownScopes.has(scope.name))
      return { row, id: row.id, task: task ?? numbered };
    return { row, id: scope.id, task };
  });
}

/** A function that finds the task that a row already is, by its key or its text, and gives no task out twice. */
export function taskMatcher(tasks: readonly Task[]): (row: BacklogTask) => Task | undefined {
  const byKey = new Map(tasks.map((task) => [task.key.replace(/^#/, ""), task]));
  const byText = new Map<string, Task[]>();
  for (const task of tasks.toReversed()) {
    const text = `${titleOf(task)}\n${wordsOf(task.description)}`;
    const same = byText.get(text) ?? [];
    byText.set(text, same);
    same.push(task);
  }
  const taken = new Set<Task>();

  return (row) => {
    const keyed = byKey.get(row.id.replace(/^#/, ""));
    const same =
      textsOf(row)
        .map((words) => byText.get(`${titleOf(row)}\n${words}`))
        .find((found) => found?.length) ?? [];
    let task = keyed && titleOf(keyed) === titleOf(row) ? keyed : same.pop();
    while (task && taken.has(task)) task = same.pop();
    if (task) taken.add(task);
    return task;
  };
}

/** Another file can number its rows from 1 too, and those rows must not be skipped in silence. */
export function warnOfClashes({ emit }: Connection, placed: Placed[]): void {
  const clashes = placed.filter(({ row, task }) => task && titleOf(task) !== titleOf(row));
  const row = clashes[0]?.row;
  if (!row) return;
  const others = clashes.length > 1 ? ` The same goes for ${clashes.length - 1} more.` : "";
  emit({
    type: "warning",
    message: `${placeOf(row)} was skipped, because its id, ${row.id}, belongs to a task with another title.${others} To add such rows, give them new ids.`,
  });
}
