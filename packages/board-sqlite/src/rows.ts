import {
  type Author,
  BoardError,
  type BoardLimits,
  type Comment,
  type Priority,
  type Task,
  type TaskDraft,
} from "@joan-agents/core";
import type { Database } from "./database.js";
import { takeTimes } from "./file.js";

// Far above the 1 MiB at which the workflow pauses a task, so that users see the workflow's clearer message first.
export const LIMITS: BoardLimits = { commentLength: 2 ** 24, descriptionLength: 2 ** 24 };

/** Where a task is, without its text. */
export interface Place {
  position: number;
  column_name: string;
  /** A JSON array of names. */
  tags: string;
}

export interface TaskRow extends Place {
  id: string;
  priority: Priority;
  created_at: number;
  title: string;
  description: string;
  closed_at: number | null;
}

export interface CommentRow {
  position: number;
  /** An `Author`, as JSON. */
  author: string;
  created_at: number;
  body: string;
}

export const isoTime = (time: number): string => new Date(time).toISOString();
export const tagsOf = (place: Place): string[] => JSON.parse(place.tags);

export function toTask(row: TaskRow): Task {
  return {
    id: row.id,
    key: /^\d+$/.test(row.id) ? `#${row.id}` : row.id,
    title: row.title,
    description: row.description,
    column: row.column_name,
    tags: tagsOf(row),
    priority: row.priority,
    createdAt: isoTime(row.created_at),
    closed: Boolean(row.closed_at),
  };
}

export function toComment(row: CommentRow): Comment {
  const author: Author = JSON.parse(row.author);
  return { id: String(row.position), body: row.body, author, createdAt: isoTime(row.created_at) };
}

export function findTask(database: Database, id: string): TaskRow | undefined {
  return database.get<TaskRow>("SELECT * FROM tasks WHERE id = ?", id);
}

export function placeOf(database: Database, id: string): Place {
  const place = database.get<Place>("SELECT position, column_name, tags FROM tasks WHERE id = ?", id);
  if (!place) throw new BoardError("not-found", `There is no task ${id}.`);
  return place;
}

export function threadOf(database: Database, { position }: Place): Comment[] {
  return database
    .all<CommentRow>("SELECT * FROM comments WHERE task = ? ORDER BY position", position)
    .map(toComment);
}

/** Marks a task as changed, for `watch`, and returns the time of the change. */
export function touch(database: Database, { position }: Place): number {
  const time = takeTimes(database);
  database.run("UPDATE tasks SET changed_at = ? WHERE position = ?", time, position);
  return time;
}

export function addNames(database: Database, table: "columns" | "tags", names: string[]): void {
  for (const name of names) database.run(`INSERT OR IGNORE INTO ${table} (name) VALUES (?)`, name);
}

export function checkColumn(database: Database, name: string): void {
  if (!database.get("SELECT 1 FROM columns WHERE name = ?", name)) {
    throw new BoardError("invalid", `The board has no column '${name}'. Create it first.`);
  }
}

export function checkLength(what: "comment" | "description", text: string): void {
  const limit = LIMITS[`${what}Length`];
  if (text.length > limit) {
    throw new BoardError(
      "invalid",
      `A ${what} has ${text.length} characters, and the local board holds at most ${limit}. Shorten it.`,
    );
  }
}

/** False when the id is taken. */
export function insertTask(database: Database, draft: TaskDraft & { id: string }, time: number): boolean {
  checkColumn(database, draft.column.name);
  checkLength("description", draft.description);
  const tags = [...new Set(draft.tags?.map(({ name }) => name))];
  const inserted = database.run(
    `INSERT INTO tasks (id, column_name, tags, priority, created_at, changed_at, title, description)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING`,
    draft.id,
    draft.column.name,
    JSON.stringify(tags),
    draft.priority ?? "none",
    time,
    time,
    draft.title,
    draft.description,
  );
  if (inserted) addNames(database, "tags", tags);
  return inserted > 0;
}

/** Ids have a prefix. With bare numbers, a later import whose rows are numbered from 1 would skip them as known. */
function nextTaskId(database: Database): string {
  const row = database.get<{ last_task: number }>(
    "UPDATE counters SET last_task = last_task + 1 RETURNING last_task",
  );
  if (!row) throw new Error("its counters are missing");
  return `T-${row.last_task}`;
}

/** The task that was created with this idempotency key. */
export function findByKey(database: Database, key: string): TaskRow | undefined {
  return database.get<TaskRow>(
    "SELECT tasks.* FROM task_keys JOIN tasks USING (id) WHERE idempotency_key = ?",
    key,
  );
}

/** Adds a task under the next free id. */
export function createTask(database: Database, draft: TaskDraft): TaskRow {
  const time = takeTimes(database);
  let id = nextTaskId(database);
  while (!insertTask(database, { ...draft, id }, time)) id = nextTaskId(database);
  if (draft.idempotencyKey !== undefined)
    database.run("INSERT INTO task_keys VALUES (?, ?)", draft.idempotencyKey, id);
  return findTask(database, id) as TaskRow;
}

/** Changes a task's title or description. Saving the same text again does not count as an edit. */
export function editText(
  database: Database,
  id: string,
  text: { title?: string; description?: string },
): void {
  checkLength("description", text.description ?? "");
  const place = placeOf(database, id);
  let changed = 0;
  for (const field of ["title", "description"] as const) {
    const value = text[field];
    if (value === undefined) continue;
    changed += database.run(`UPDATE tasks SET ${field} = ? WHERE id = ? AND ${field} != ?`, value, id, value);
  }
  if (changed) database.run("UPDATE tasks SET edited_at = ? WHERE id = ?", touch(database, place), id);
}
