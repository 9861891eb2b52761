import { statSync } from "node:fs";
import { connect, type Database } from "./database.js";
import { explain, notABoard, tooNew } from "./failures.js";
import { MIGRATIONS } from "./schema.js";

/** "JOAN" in ASCII. */
const APPLICATION_ID = 0x4a4f414e;
const FORMAT = MIGRATIONS.length;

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

function checkedFormat(database: Database, path: string): number {
  const format = database.get<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0;
  if (format > FORMAT) throw tooNew(path, format, FORMAT);
  return format;
}

/** The board's format, or 0 for an empty database. Throws for any other file. */
function formatOf(database: Database, path: string): number {
  const owner = database.get<{ application_id: number }>("PRAGMA application_id")?.application_id;
  if (owner === 0 && !database.get("SELECT 1 FROM sqlite_schema LIMIT 1")) return 0;
  if (owner !== APPLICATION_ID) throw notABoard(path);
  return checkedFormat(database, path);
}

/** Creates or upgrades the board, in one transaction. Nothing is written until the file is known to be ours or empty. */
function migrate(database: Database, path: string, fillNewBoard: (database: Database) => void): void {
  // SQLite takes a file of one byte for an empty database, and would overwrite it.
  if (statSync(path).size === 1) throw notABoard(path);
  const isCurrent = database.transaction("DEFERRED", () => formatOf(database, path)) === FORMAT;
  database.useWriteAheadLog();
  if (isCurrent) return;
  database.transaction("IMMEDIATE", () => {
    // Another process may have migrated the file while this one waited for the lock.
    const format = formatOf(database, path);
    for (const migration of MIGRATIONS.slice(format)) migration(database);
    database.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT}`);
    if (format === 0) fillNewBoard(database);
  });
}

export function openFile(path: string, fillNewBoard: (database: Database) => void): BoardFile {
  function explained<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw explain(error, path);
    }
  }

  const database = explained(() => connect(path));
  try {
    explained(() => migrate(database, path, fillNewBoard));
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
          checkedFormat(database, path);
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
