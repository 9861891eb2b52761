import type { Board, ConnectionOptions, Task } from "@joan-agents/core";
import { InputError } from "@joan-agents/core";
import { type Connection, connect, mapTasks, messageOf, readTask } from "@joan-agents/core/internal";
import { linkFinder, linkNatively, type Target, withLinkLines } from "./board-links.js";
import { placeOf } from "./columns.js";
import { openHistory } from "./history.js";
import { importToTracker } from "./import-to-tracker.js";
import { placeRows, warnOfClashes } from "./match.js";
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

/** The least that the common trackers allow. */
const MAX_REMOTE_TITLE_LENGTH = 255;
const LONG_KEY = 40;

function withoutRepeats(rows: readonly BacklogTask[]): BacklogTask[] {
  const byId = new Map<string, BacklogTask>();
  for (const row of rows) {
    const first = byId.get(row.id) ?? row;
    if (first.title !== row.title || first.description !== row.description) {
      const both = row.file ? `${placeOf(first)} and ${placeOf(row)}` : `Lines ${first.line} and ${row.line}`;
      throw new InputError(`${both} are different tasks with the same id, ${row.id}. Nothing was imported.`);
    }
    byId.set(row.id, first);
  }
  return [...byId.values()];
}

/** Why the board would refuse a row. Finding that out in the middle of an import would leave half of the rows behind. */
function findRefusal(row: BacklogTask, board: Board): string | undefined {
  const { title } = row;
  // The board's keys are not known yet, so each link is given room for a long one.
  const roomFor = (id: string): Target => ({ id, key: (row.scope?.id ?? id).padEnd(LONG_KEY) });
  const description = withLinkLines(row.description, {
    parent: row.parent === undefined ? undefined : roomFor(row.parent),
    blockers: (row.blockers ?? []).map(roomFor),
  });
  const { descriptionLength } = board.limits;
  if (description.length > descriptionLength) {
    return `the description has ${description.length} characters, and this board holds ${descriptionLength}`;
  }
  if (board.importTasks) return undefined;
  if (title === "") return "the row has no title, which this board needs";
  if (title.length > MAX_REMOTE_TITLE_LENGTH) {
    return `the title has ${title.length} characters, and the limit on this board is ${MAX_REMOTE_TITLE_LENGTH}`;
  }
  try {
    board.checkText?.({ title, description });
    return undefined;
  } catch (error) {
    return messageOf(error).replace(/\.$/, "");
  }
}

async function importAtOnce(connection: Connection, rows: BacklogTask[]): Promise<number> {
  const { board, access, layout, workflow } = connection;
  const open = new Map(await mapTasks(connection, {}, (task) => [task.id, task] as const));
  const find = async (id: string): Promise<Task | undefined> => open.get(id) ?? readTask(connection, id);
  // The board itself skips a closed task's id, so only a row that can have another id needs a read.
  const placed = await placeRows(rows, async (id, row) =>
    row.scope || id !== row.id ? find(id) : open.get(id),
  );
  const targets = new Map(placed.map(({ row, id, task }) => [row.id, task ?? { id, key: id }]));
  const { linksOf, report } = linkFinder(connection, targets, find);

  const column = await layout.column(workflow.columns.todo);
  const tags = workflow.onlyTag ? [await layout.ensureTag(workflow.onlyTag)] : [];
  const missing = [];
  for (const { row, id, task } of placed) if (!task) missing.push({ row, id, links: await linksOf(row) });
  const drafts = missing.map(({ row: { title, description, priority }, id, links }) => ({
    id,
    title,
    description: withLinkLines(description, links),
    priority,
    column,
    tags,
  }));
  const { imported = 0 } =
    (await access.writeUntilDone(async () => board.importTasks?.(drafts), { onlyIfRefused: true })) ?? {};
  for (const { id, links } of missing) await linkNatively(connection, id, links);
  warnOfClashes(connection, placed);
  report();
  return imported;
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
    const refusal = findRefusal(row, board);
    if (refusal) throw new InputError(`${placeOf(row)}: ${refusal}. Nothing was imported.`);
  }
  const connection = connect(options);
  const imported = await (board.importTasks
    ? importAtOnce(connection, rows)
    : importToTracker(connection, rows, openHistory(options.historyFile), options.onProgress));
  return { imported, skipped: tasks.length - imported };
}
