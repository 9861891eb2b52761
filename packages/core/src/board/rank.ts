import type { Priority, Task } from "../contracts/task.js";
import { positionOf } from "../workflow/position.js";
import type { Connection } from "./connection.js";

const PRIORITIES: Priority[] = ["urgent", "high", "medium", "low", "none"];

/** A task's place in a queue. Ranks are compared element by element, and the lower one goes first. */
export type Rank = [group: number, priority: number, createdAt: number];

export const READY_GROUP = 1;

/** To Do goes before Analyse, and Ready before the rest. Within a group, tasks go by priority and then oldest first. */
export function rankOf(task: Task, { workflow }: Connection): Rank {
  const { column, has } = positionOf(task, workflow);
  const group = column === "todo" ? 0 : has("ready") ? READY_GROUP : READY_GROUP + 1;
  return [group, PRIORITIES.indexOf(task.priority), Date.parse(task.createdAt) || 0];
}

export function byRank({ rank: a }: { rank: Rank }, { rank: b }: { rank: Rank }): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
}
