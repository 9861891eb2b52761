import { boardClient } from "../client/client.js";
import type { BoardClient } from "../client/types.js";
import type { Board } from "../contracts/board.js";
import type { Task } from "../contracts/task.js";
import { InputError } from "../errors.js";
import type { BoardOptions } from "../runner/options.js";
import { resolveRules, sameName } from "../workflow/rules.js";
import { openHistory } from "./history.js";
import { taskMatcher, titleOf } from "./match.js";
import type { BacklogTask } from "./task.js";

/** The options of `importBacklog`. */
export interface ImportOptions extends BoardOptions {
  /**
   * For a board that chooses its own ids: a file that notes which task each row became. Without it, a row is
   * recognised only by its text, so one whose task was edited or closed would be added again.
   */
  historyFile?: string;
  onProgress?(done: number, total: number): void;
}

// The least that the common trackers allow. A refusal in mid-import would leave half of the rows behind.
const LONGEST_REMOTE_TITLE = 255;

function withoutRepeats(rows: readonly BacklogTask[]): BacklogTask[] {
  const byId = new Map<string, BacklogTask>();
  for (const row of rows) {
    const first = byId.get(row.id) ?? row;
    if (first.title !== row.title || first.description !== row.description) {
      throw new InputError(
        `Lines ${first.line} and ${row.line} are different tasks with the same id, ${row.id}. Nothing was imported.`,
      );
    }
    byId.set(row.id, first);
  }
  return [...byId.values()];
}

function findFault({ title, description }: BacklogTask, board: Board): string | undefined {
  const { descriptionLength } = board.limits;
  if (description.length > descriptionLength) {
    return `the description has ${description.length} characters, and this board holds ${descriptionLength}`;
  }
  if (board.importTasks) return undefined;
  if (title === "") return "the row has no title, which this board needs";
  if (title.length <= LONGEST_REMOTE_TITLE) return undefined;
  return `the title has ${title.length} characters, and the limit on this board is ${LONGEST_REMOTE_TITLE}`;
}

/** Another file can number its rows from 1 too, and those rows must not vanish unremarked. */
function warnOfClashes(skipped: [BacklogTask, Task | undefined][], { onEvent }: ImportOptions): void {
  const clashes = skipped.filter(([row, task]) => task && titleOf(task) !== titleOf(row));
  const [row] = clashes[0] ?? [];
  if (!row) return;
  const others = clashes.length > 1 ? ` So were ${clashes.length - 1} more.` : "";
  onEvent?.({
    type: "warning",
    message: `Line ${row.line} was skipped, because its id, ${row.id}, belongs to a task with another title.${others} To add such rows, give them new ids.`,
  });
}

async function importAtOnce(rows: BacklogTask[], options: ImportOptions): Promise<number> {
  const { board, signal } = options;
  const { columns: names, onlyTag } = resolveRules(options.workflow);
  const { columns, tags: allTags } = await board.describe({ signal });
  const column = columns.find(({ name }) => sameName(name, names.todo));
  if (!column) throw new InputError(`The board has no column "${names.todo}". Run \`joan-agents init\`.`);
  const tags = allTags.filter(({ name }) => onlyTag !== null && sameName(name, onlyTag)).slice(0, 1);
  const drafts = rows.map(({ id, title, description, priority }) => ({
    id,
    title,
    description,
    priority,
    column,
    tags,
  }));
  const { imported = 0 } = (await board.importTasks?.(drafts, { signal })) ?? {};

  if (imported < rows.length) {
    const byId = new Map(rows.map((row) => [row.id, row]));
    const clashes: [BacklogTask, Task][] = [];
    for await (const task of board.listTasks({}, { signal })) {
      const row = byId.get(task.id);
      if (row && row.title !== task.title) clashes.push([row, task]);
    }
    warnOfClashes(clashes, options);
  }
  return imported;
}

async function importOneByOne(
  rows: BacklogTask[],
  client: BoardClient,
  options: ImportOptions,
): Promise<number> {
  const history = openHistory(options.historyFile);
  const open = new Map((await client.list()).map((task) => [task.id, task]));
  const known = new Map<BacklogTask, Task>();
  for (const row of rows) {
    const id = history.taskOf(row.id);
    const task = id === undefined ? undefined : (open.get(id) ?? (await client.show(id))?.task);
    if (task) known.set(row, task);
  }
  warnOfClashes([...known], options);
  for (const { id } of known.values()) open.delete(id);

  // This finds what an import made just before it was stopped, or on another machine.
  const match = taskMatcher([...open.values()]);
  const fresh = rows.filter((row) => {
    if (known.has(row)) return false;
    const task = match(row);
    if (task) history.record(row.id, task.id);
    return !task;
  });

  for (const [done, { id, title, description, priority }] of fresh.entries()) {
    try {
      options.signal?.throwIfAborted();
      history.record(id, (await client.add({ title, description, priority })).id);
    } catch (error) {
      const message = `The import stopped after ${done} of ${fresh.length} new tasks. Run it again to add the rest.`;
      options.onEvent?.({ type: "warning", message });
      throw error;
    }
    options.onProgress?.(done + 1, fresh.length);
  }
  return fresh.length;
}

/**
 * Adds the rows that a board does not have yet to its To Do column, with the `onlyTag` if there is one. Every row
 * is checked before the first write. A board with `importTasks` keeps the ids, and takes all rows or none; on any
 * other, an import that was cut short is finished by running it again.
 */
export async function importBacklog(
  tasks: readonly BacklogTask[],
  options: ImportOptions,
): Promise<{ imported: number; skipped: number }> {
  const { board } = options;
  const rows = withoutRepeats(tasks);
  for (const row of rows) {
    const fault = findFault(row, board);
    if (fault) throw new InputError(`Line ${row.line}: ${fault}. Nothing was imported.`);
  }
  const client = boardClient(options);
  if (board.importTasks) await client.setUp();
  const imported = await (board.importTasks
    ? importAtOnce(rows, options)
    : importOneByOne(rows, client, options));
  return { imported, skipped: tasks.length - imported };
}
