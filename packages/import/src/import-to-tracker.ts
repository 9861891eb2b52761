// Imports to a board that chooses its own ids. It takes one task at a time, so an import can stop at any point.
import { randomUUID } from "node:crypto";
import type { Task } from "@joan-agents/core";
import { type Connection, inDependencyOrder, mapTasks, readTask } from "@joan-agents/core/internal";
import { addLinkedTask, linkFinder, linkNatively, linksNamedIn, type Target } from "./board-links.js";
import type { ImportHistory } from "./history.js";
import { type Placed, placeRows, taskMatcher, warnOfClashes } from "./match.js";
import type { BacklogTask } from "./task.js";

/** How long a tracker gets to finish a create whose answer never came. */
const LATE_CREATE_WAIT_MS = 5000;

const hasLinks = ({ parent, blockers }: BacklogTask): boolean =>
  parent !== undefined || blockers !== undefined;

/** Finds by their text the tasks that an import made just before it was stopped, or on another machine. */
function matchByText(placed: Placed[], open: Iterable<Task>, history: ImportHistory): void {
  const known = new Set(placed.map(({ task }) => task?.id));
  const match = taskMatcher([...open].filter(({ id }) => !known.has(id)));
  for (const one of placed.filter(({ task }) => !task)) {
    one.task = match(one.row);
    if (one.task) history.set(one.id, { task: one.task.id, needsLinks: hasLinks(one.row) });
  }
}

/** Each row comes after those that it links to, because it needs their keys. */
function linkedFirst(placed: Placed[]): Placed[] {
  const byId = new Map(placed.map((one) => [one.row.id, one]));
  return inDependencyOrder(placed, ({ row: { parent, blockers = [] } }) =>
    (parent === undefined ? blockers : [parent, ...blockers]).flatMap((id) => byId.get(id) ?? []),
  );
}

/** Finishes what an earlier import left undone, adds the remaining rows, and returns how many it added. */
export async function importToTracker(
  connection: Connection,
  rows: BacklogTask[],
  history: ImportHistory,
  onProgress?: (done: number, total: number) => void,
): Promise<number> {
  const { clock, signal } = connection;
  const listOpen = (): Promise<Task[]> => mapTasks(connection, {}, (task) => task);
  const open = new Map((await listOpen()).map((task) => [task.id, task]));
  async function find(rowId: string): Promise<Task | undefined> {
    const { task: id } = history.get(rowId);
    return id === undefined ? undefined : (open.get(id) ?? readTask(connection, id));
  }
  const placed = await placeRows(rows, find);
  warnOfClashes(connection, placed);
  matchByText(placed, open.values(), history);
  if (placed.some(({ id, task }) => !task && history.get(id).idempotencyKey)) {
    await clock.sleep(LATE_CREATE_WAIT_MS, signal);
    matchByText(placed, await listOpen(), history);
  }

  const targets = new Map<string, Target>(placed.flatMap(({ row, task }) => (task ? [[row.id, task]] : [])));
  const { linksOf, report } = linkFinder(connection, targets, find);
  for (const { row, id, task } of placed) {
    if (!task || !history.get(id).needsLinks) continue;
    const links = linksNamedIn(task.description, await linksOf(row));
    if (await linkNatively(connection, task.id, links)) history.set(id, { task: task.id });
  }

  async function add({ row, id }: Placed): Promise<void> {
    const links = await linksOf(row);
    const { idempotencyKey = randomUUID() } = history.get(id);
    history.set(id, { idempotencyKey });
    const task = await addLinkedTask(connection, row, links, idempotencyKey);
    history.set(id, { task: task.id, needsLinks: hasLinks(row) });
    targets.set(row.id, task);
    if (hasLinks(row) && (await linkNatively(connection, task.id, links))) history.set(id, { task: task.id });
  }

  const missing = linkedFirst(placed.filter(({ task }) => !task));
  for (const [done, one] of missing.entries()) {
    try {
      signal?.throwIfAborted();
      await add(one);
    } catch (error) {
      const message = `The import stopped after ${done} of ${missing.length} new tasks. Run it again to add the rest.`;
      connection.emit({ type: "warning", message });
      throw error;
    }
    onProgress?.(done + 1, missing.length);
  }
  report();
  return missing.length;
}
