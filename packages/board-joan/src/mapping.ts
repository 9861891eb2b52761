import type { ColumnNames, Comment, Priority, Task } from "@joan-agents/core";
import { sameName } from "@joan-agents/core/internal";
import type { Account } from "./accounts.js";
import { type JoanPriority, PRIORITIES } from "./api.js";
import type { ColumnRecord, CommentRecord, TaskRecord } from "./records.js";

const STANDARD_STATUSES: [name: string | undefined, status: string][] = [
  ["To Do", "pending"],
  ["Analyse", "analyse"],
  ["Development", "in_progress"],
  ["In Progress", "in_progress"],
  ["Review", "review"],
  ["Deploy", "deploy"],
  ["Done", "completed"],
];

/** Joan's routes disagree on two words. These are the ones that it stores. */
function stored(status: string): string {
  if (status === "todo") return "pending";
  return status === "done" ? "completed" : status;
}

/** The status that goes with a column: its own, else the one for its part in the workflow or for its name. */
export function statusOf(column: Omit<ColumnRecord, "id">, roles: Partial<ColumnNames>): string | undefined {
  const own = column.status_key || column.default_status;
  if (own) return stored(own);
  const known: typeof STANDARD_STATUSES = [
    [roles.todo, "pending"],
    [roles.analyse, "analyse"],
    [roles.development, "in_progress"],
    ...STANDARD_STATUSES,
  ];
  return known.find(([name]) => name && sameName(name, column.name))?.[1];
}

/** Statuses drift, so one counts only for a task that has no column. */
export function columnOf(
  task: TaskRecord,
  columns: ColumnRecord[],
  roles: Partial<ColumnNames>,
): ColumnRecord | undefined {
  if (task.column_id) return columns.find(({ id }) => id === task.column_id);
  const status = stored(task.status ?? "pending");
  return columns.find((column) => statusOf(column, roles) === status);
}

export function isClosed(
  task: TaskRecord,
  column: ColumnRecord | undefined,
  roles: Partial<ColumnNames>,
): boolean {
  if (task.status === "cancelled" || task.status === "archived") return true;
  return (column ? statusOf(column, roles) : stored(task.status ?? "")) === "completed";
}

export function toTask(record: TaskRecord, place: Pick<Task, "column" | "tags" | "closed">): Task {
  const level = String(record.priority);
  return {
    id: record.id,
    key: typeof record.task_number === "number" ? `#${record.task_number}` : record.id,
    title: record.title,
    description: record.description ?? "",
    priority: PRIORITIES.find((word, number) => level === word || level === String(number)) ?? "none",
    createdAt: record.created_at,
    ...place,
  };
}

export function toJoanPriority(priority: Priority = "none"): JoanPriority {
  return priority === "urgent" ? "high" : priority;
}

// Joan's other agents write with a person's token, and name themselves in a header of their own.
const AGENT_ACTOR = /^actor: *(ba|architect|dev|reviewer|ops|coordinator|system)\b/im;

export function toComment(record: CommentRecord, account: Account = {}): Comment {
  const { content, created_at, updated_at } = record;
  return {
    id: record.id,
    body: content,
    author: {
      id: record.user_id ?? "",
      name: record.user_name || account.name || "Unknown",
      ...(account.email && { email: account.email }),
      bot: content.startsWith("ALS/1") && AGENT_ACTOR.test(content.slice(0, 200)),
      // Only members of the project can comment.
      trusted: true,
      ...(account.unconfirmed && { unconfirmed: true }),
      ...(account.self !== undefined && { self: account.self }),
    },
    createdAt: created_at,
    ...(updated_at && updated_at > created_at && { editedAt: updated_at }),
  };
}

/** Whether Joan listed these newest first. `undefined` when their times cannot tell. */
export function isNewestFirst(times: string[]): boolean | undefined {
  const [first = "", last = ""] = [times[0], times.at(-1)];
  return first === last ? undefined : first > last;
}

/** Times can tie to the second. Ties keep Joan's order, read from whichever end is the older one. */
export function oldestFirst<T>(
  items: T[],
  timeOf: (item: T) => string,
  isReversed: boolean | undefined = isNewestFirst(items.map(timeOf)),
): T[] {
  const compare = (a: T, b: T): number => Date.parse(timeOf(a)) - Date.parse(timeOf(b));
  return (isReversed ? items.toReversed() : items).toSorted(compare);
}
