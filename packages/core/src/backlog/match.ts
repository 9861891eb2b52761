import type { Task } from "../contracts/task.js";
import { withoutBlock } from "../plan/description-block.js";
import type { BacklogTask } from "./task.js";

/** What survives when a tracker rewrites Markdown: the words, less list numbers and the targets of links. */
function wordsOf(description: string): string {
  return description
    .replace(/\]\([^\s()[\]]*\)|^[ \t]*\d+[.)]\s|&\w+;|\[[xX]\]/gm, "")
    .replace(/[^\p{L}\p{N}]/gu, "");
}

export const titleOf = ({ title }: { title: string }): string => title.replace(/\s+/g, " ").trim();

/** A function that finds the task that a row already is, by its key or its text, and gives no task out twice. */
export function taskMatcher(tasks: readonly Task[]): (row: BacklogTask) => Task | undefined {
  const byKey = new Map(tasks.map((task) => [task.key.replace(/^#/, ""), task]));
  const byText = new Map<string, Task[]>();
  for (const task of tasks.toReversed()) {
    const text = `${titleOf(task)}\n${wordsOf(withoutBlock(task.description))}`;
    const same = byText.get(text) ?? [];
    byText.set(text, same);
    same.push(task);
  }
  const taken = new Set<Task>();

  return (row) => {
    const keyed = byKey.get(row.id.replace(/^#/, ""));
    const same = byText.get(`${titleOf(row)}\n${wordsOf(row.description)}`) ?? [];
    let task = keyed && titleOf(keyed) === titleOf(row) ? keyed : same.pop();
    while (task && taken.has(task)) task = same.pop();
    if (task) taken.add(task);
    return task;
  };
}
