import { statSync } from "node:fs";
import { connect, type Database } from "./database.js";
import { explain, notABoard, tooNew } from "./failures.js";

/** "JOAN" in ASCII. */
const APPLICATION_ID = 0x4a4f414e;
const FORMAT = 1;

// Times are epoch milliseconds. Columns of type ANY hold text, in either of its two stored forms.
// Long text comes last in a row, so that a scan of the other columns does not read it.
const SCHEMA = `
  CREATE TABLE counters (last_time INTEGER NOT NULL, last_task INTEGER NOT NULL) STRICT;
  INSERT INTO counters VALUES (0, 0);
  CREATE TABLE columns (position INTEGER PRIMARY KEY, name ANY NOT NULL UNIQUE) STRICT;
  CREATE TABLE tags (position INTEGER PRIMARY KEY, name ANY NOT NULL UNIQUE) STRICT;
  CREATE TABLE tasks (
    position INTEGER PRIMARY KEY,
    id ANY NOT NULL UNIQUE,
    column_name ANY NOT NULL,
    tags TEXT NOT NULL,
    priority TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    changed_at INTEGER NOT NULL,
    edited_at INTEGER NOT NULL DEFAULT 0,
    title ANY NOT NULL,
    description ANY NOT NULL
  ) STRICT;
  CREATE INDEX tasks_by_change ON tasks (changed_at);
  CREATE TABLE comments (
    position INTEGER PRIMARY KEY,
    task INTEGER NOT NULL REFERENCES tasks,
    idempotency_key ANY NOT NULL,
    author TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    body ANY NOT NULL,
    UNIQUE (task, idempotency_key)
  ) STRICT;
  CREATE TABLE documents (
    task INTEGER NOT NULL REFERENCES tasks,
    name ANY NOT NULL,
    updated_at INTEGER NOT NULL,
    content ANY NOT NULL,
    PRIMARY KEY (task, name)
  ) STRICT;
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT};
`;

// Each of these is added by the first write that needs it. The first release ignores them, so the format stays the same.

/** Makes room for the idempotency keys of tasks. */
export function addTaskKeys(database: Database): void {
  database.exec(
    "CREATE TABLE IF NOT EXISTS task_keys (idempotency_key ANY PRIMARY KEY, id ANY NOT NULL) STRICT",
  );
}

/** Makes room for the time at which a task was closed. */
export function addClosedAt(database: Database): void {
  if (database.get("SELECT 1 FROM pragma_table_info('tasks') WHERE name = 'closed_at'")) return;
  database.exec("ALTER TABLE tasks ADD COLUMN closed_at INTEGER");
}

/** A board's file. Each call is one transaction, and each failure is explained. */
export interface BoardFile {
  read<T>(work: (database: Database) => T): T;
  /**
   * Any write outlives a killed process. One that is not `durable` is quicker, and a power cut can undo it, along with
   * the writes after it, until the next durable one.
   */
  write<T>(work: (database: Database) => T, options?: { durable?: boolean }): T;
  close(): void;
}

function checkFormat(database: Database, path: string): void {
  const format = database.get<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0;
  if (format > FORMAT) throw tooNew(path, format, FORMAT);
}

/** True for a board, and false for an empty database. Throws for anything else. */
function holdsBoard(database: Database, path: string): boolean {
  const owner = database.get<{ application_id: number }>("PRAGMA application_id")?.application_id;
  if (owner === 0 && !database.get("SELECT 1 FROM sqlite_schema LIMIT 1")) return false;
  if (owner !== APPLICATION_ID) throw notABoard(path);
  checkFormat(database, path);
  return true;
}

/** Nothing is written until the file is known to be ours or empty. `fill` runs once, with the schema. */
function prepare(database: Database, path: string, fill: (database: Database) => void): void {
  // SQLite takes a file of one byte for an empty database, and would overwrite it.
  if (statSync(path).size === 1) throw notABoard(path);
  const exists = database.transaction("DEFERRED", () => holdsBoard(database, path));
  database.useWriteAheadLog();
  if (exists) return;
  database.transaction("IMMEDIATE", () => {
    if (holdsBoard(database, path)) return;
    database.exec(SCHEMA);
    fill(database);
  });
}

export function openFile(path: string, fill: (database: Database) => void): BoardFile {
  function explained<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw explain(error, path);
    }
  }

  const database = explained(() => connect(path));
  try {
    explained(() => prepare(database, path, fill));
  } catch (error) {
    database.close();
    throw error;
  }

  return {
    read: (work) => explained(() => database.transaction("DEFERRED", () => work(database))),
    write: (work, { durable = true } = {}) =>
      explained(() => {
        database.waitForDisk(durable);
        return database.transaction("IMMEDIATE", () => {
          // A newer version may have upgraded the file since this process opened it.
          checkFormat(database, path);
          return work(database);
        });
      }),
    close() {
      // The driver puts off the real close, and its checkpoint, until its statements are garbage collected.
      // Without this, a copy of the main file alone would lack the latest writes.
      database.checkpoint();
      explained(() => database.close());
    },
  };
}

/**
 * The first of `count` times that are later than every time on the board, whichever process wrote it and
 * whatever the system clock did since. They end at the present if they can, so an import does not run ahead.
 */
export function takeTimes(database: Database, count = 1): number {
  const row = database.get<{ last_time: number }>(
    "UPDATE counters SET last_time = max(last_time + ?, ?) RETURNING last_time",
    count,
    Date.now(),
  );
  return (row?.last_time ?? count) - count + 1;
}
