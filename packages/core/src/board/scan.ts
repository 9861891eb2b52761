import pLimit from "p-limit";
import type { AgentRole } from "../contracts/agent.js";
import type { Priority, Task } from "../contracts/task.js";
import { stepByTagsAlone } from "../workflow/next-step.js";
import type { ColumnNames } from "../workflow/options.js";
import { positionOf } from "../workflow/snapshot.js";
import type { Step } from "../workflow/step.js";
import type { Connection } from "./connection.js";
import { type Inspection, inspectIfPresent, inspectOffline, mapTasks, readIfPresent } from "./inspect.js";

const COLUMNS_OF: Record<AgentRole, (keyof ColumnNames)[]> = {
  ba: ["todo", "analyse"],
  architect: ["analyse", "development"],
};
const PRIORITIES: Priority[] = ["urgent", "high", "medium", "low", "none"];

/** Where a task stands in a queue. Lower goes first, element by element. */
export type Rank = [group: number, priority: number, createdAt: number];

export const READY_GROUP = 1;

/** To Do before Analyse, and Ready before the rest; then by priority, then oldest first. */
export function rankOf(task: Task, { workflow }: Connection): Rank {
  const { column, has } = positionOf(task, workflow);
  const group = column === "todo" ? 0 : has("ready") ? READY_GROUP : READY_GROUP + 1;
  return [group, PRIORITIES.indexOf(task.priority), Date.parse(task.createdAt) || 0];
}

export function byRank({ rank: a }: { rank: Rank }, { rank: b }: { rank: Rank }): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
}

/** What to keep of each task that is read. */
export interface Scan<T> {
  roles: AgentRole[];
  concurrency: number;
  /** Keeps what is needed of a task. `inspection` is absent when its tags alone decided the step. */
  keep(task: Task, step: Step, inspection?: Inspection): T | undefined;
  /** Called when a task's thread or plan cannot be read. */
  onFailure(task: Task, error: unknown): T | undefined;
}

async function examine<T>(connection: Connection, task: Task, scan: Scan<T>): Promise<T | undefined> {
  const byTags = stepByTagsAlone(task, connection.workflow);
  if (byTags) return scan.keep(task, byTags);
  try {
    const inspection = await inspectIfPresent(connection, task);
    return inspection && scan.keep(task, inspection.step, inspection);
  } catch (error) {
    connection.signal?.throwIfAborted();
    return scan.onFailure(task, error);
  }
}

/** Reads these tasks one by one, and works out the step of each that still exists. */
export async function scanTasks<T>(connection: Connection, ids: string[], scan: Scan<T>): Promise<T[]> {
  const limit = pLimit(scan.concurrency);
  const kept = await limit
    .map(ids, async (id) => {
      const task = await readIfPresent(connection, id);
      return task && examine(connection, task, scan);
    })
    .finally(limit.clearQueue);
  return kept.filter((each) => each !== undefined);
}

/** Lists the agents' columns once, and works out each task's step with as few requests as the board allows. */
export async function scanBoard<T>(
  connection: Connection,
  scan: Scan<T>,
): Promise<{ kept: T[]; listed: number }> {
  const { layout, workflow } = connection;
  layout.forget();
  for (const name of Object.values(workflow.columns)) await layout.column(name);
  const keys = new Set(scan.roles.flatMap((role) => COLUMNS_OF[role]));
  const columns = await Promise.all([...keys].map((key) => layout.column(workflow.columns[key])));
  const tag = workflow.onlyTag ? await layout.findTag(workflow.onlyTag) : undefined;
  if (workflow.onlyTag && !tag) {
    const message = `workflow.onlyTag is "${workflow.onlyTag}", and the board has no such tag. \`joan-agents init\` creates it.`;
    connection.emit({ type: "warning", message });
    return { kept: [], listed: 0 };
  }

  // A task that needs no further request is examined at once and let go. The others wait for the listing to end.
  const slots = await mapTasks(connection, { columns, tag, withComments: true }, (task) => {
    const step = stepByTagsAlone(task, workflow);
    if (step) return { kept: scan.keep(task, step) };
    const inspection = task.comments && inspectOffline(connection, task, task.comments);
    return inspection ? { kept: scan.keep(task, inspection.step, inspection) } : { unread: task };
  });
  const limit = pLimit(scan.concurrency);
  const kept = await Promise.all(
    slots.map(({ kept, unread }) => (unread ? limit(() => examine(connection, unread, scan)) : kept)),
  ).finally(limit.clearQueue);
  return { kept: kept.filter((each) => each !== undefined), listed: slots.length };
}
