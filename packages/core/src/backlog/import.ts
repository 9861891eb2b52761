import { type Connection, type ConnectionOptions, connect } from "../board/connection.js";
import { mapTasks, readTask } from "../board/inspect.js";
import { addTask } from "../client/edits.js";
import type { Board } from "../contracts/board.js";
import type { Task } from "../contracts/task.js";
import { InputError } from "../errors.js";
import { openHistory } from "./history.js";
import { taskMatcher, titleOf } from "./match.js";
import type { BacklogTask } from "./task.js";

/** The options of `importBacklog`. */
export interface ImportOptions extends ConnectionOptions {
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
function warnOfClashes({ emit }: Connection, clashes: BacklogTask[]): void {
  const [row] = clashes;
  if (!row) return;
  const others = clashes.length > 1 ? ` The same goes for ${clashes.length - 1} more.` : "";
  emit({
    type: "warning",
    message: `Line ${row.line} was skipped, because its id, ${row.id}, belongs to a task with another title.${others} To add such rows, give them new ids.`,
  });
}

async function importAtOnce(connection: Connection, rows: BacklogTask[]): Promise<number> {
  const { board, access, layout, rules } = connection;
  const column = await layout.column(rules.columns.todo);
  const tags = rules.onlyTag ? [await layout.ensureTag(rules.onlyTag)] : [];
  const drafts = rows.map(({ id, title, description, priority }) => ({
    id,
    title,
    description,
    priority,
    column,
    tags,
  }));
  const { imported = 0 } =
    (await access.writeUntilDone(async () => board.importTasks?.(drafts), { onlyIfRefused: true })) ?? {};

  if (imported < rows.length) {
    const titles = new Map(await mapTasks(connection, {}, (task) => [task.id, titleOf(task)] as const));
    warnOfClashes(
      connection,
      rows.filter((row) => titles.has(row.id) && titles.get(row.id) !== titleOf(row)),
    );
  }
  return imported;
}

async function importOneByOne(
  connection: Connection,
  rows: BacklogTask[],
  options: ImportOptions,
): Promise<number> {
  const history = openHistory(options.historyFile);
  const open = new Map(await mapTasks(connection, {}, (task) => [task.id, task] as const));
  const known = new Map<BacklogTask, Task>();
  for (const row of rows) {
    const id = history.taskOf(row.id);
    const task = id === undefined ? undefined : (open.get(id) ?? (await readTask(connection, id)));
    if (task) known.set(row, task);
  }
  warnOfClashes(
    connection,
    [...known].flatMap(([row, task]) => (titleOf(row) === titleOf(task) ? [] : [row])),
  );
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
      history.record(id, (await addTask(connection, { title, description, priority })).id);
    } catch (error) {
      const message = `The import stopped after ${done} of ${fresh.length} new tasks. Run it again to add the rest.`;
      connection.emit({ type: "warning", message });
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
  const connection = connect(options);
  const imported = await (board.importTasks
    ? importAtOnce(connection, rows)
    : importOneByOne(connection, rows, options));
  return { imported, skipped: tasks.length - imported };
}
