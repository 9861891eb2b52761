import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync, type StatementSyncInstance } from "@photostructure/sqlite";
import { isBusy } from "./failures.js";

type Parameter = string | number | Uint8Array | null;

/** A connection. All use of the driver is behind this. */
export interface Database {
  exec(sql: string): void;
  /** Returns how many rows changed. */
  run(sql: string, ...parameters: Parameter[]): number;
  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined;
  all<Row>(sql: string, ...parameters: Parameter[]): Row[];
  /** `IMMEDIATE` takes the write lock first, so that nothing changes between what `work` reads and what it writes. */
  transaction<T>(mode: "DEFERRED" | "IMMEDIATE", work: () => T): T;
  useWriteAheadLog(): void;
  /** Whether later commits wait until the disk has them, and with them all earlier ones. */
  waitForDisk(waits: boolean): void;
  /** Moves the log into the main file, as far as that can be done without waiting. Never fails. */
  checkpoint(): void;
  close(): void;
}

// Long enough for another process to commit the largest import.
const BUSY_TIMEOUT_MS = 30_000;

// The driver cuts text at a NUL, and UTF-8 cannot hold a lone surrogate. Such text is stored as a blob of
// UTF-16, and all other text as text, so that the file stays readable with any SQLite tool.
const NOT_PLAIN_TEXT = /[\0\p{Surrogate}]/u;

function encode(value: Parameter): Parameter {
  return typeof value === "string" && NOT_PLAIN_TEXT.test(value) ? Buffer.from(value, "utf16le") : value;
}

function decode<Row>(row: Record<string, unknown>): Row {
  for (const name in row) {
    const value = row[name];
    // The column `bytes` holds an attached file. Every other blob is text.
    if (value instanceof Uint8Array && name !== "bytes") row[name] = Buffer.from(value).toString("utf16le");
  }
  return row as Row;
}

export function connect(path: string): Database {
  mkdirSync(dirname(path), { recursive: true });
  const driver = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
  const statements = new Map<string, StatementSyncInstance>();

  function prepared(sql: string): StatementSyncInstance {
    const statement = statements.get(sql) ?? driver.prepare(sql);
    statements.set(sql, statement);
    return statement;
  }

  function all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return prepared(sql)
      .all(...parameters.map(encode))
      .map((row) => decode<Row>(row));
  }

  return {
    exec: (sql) => driver.exec(sql),
    run: (sql, ...parameters) => Number(prepared(sql).run(...parameters.map(encode)).changes),
    // Stepping a statement to its end releases its snapshot of the file.
    get: <Row>(sql: string, ...parameters: Parameter[]) => all<Row>(sql, ...parameters)[0],
    all,
    transaction(mode, work) {
      driver.exec(`BEGIN ${mode}`);
      try {
        const result = work();
        driver.exec("COMMIT");
        return result;
      } finally {
        // After some failures, such as a full disk, SQLite has already rolled back.
        if (driver.isTransaction) driver.exec("ROLLBACK");
      }
    },
    useWriteAheadLog() {
      // When two processes switch at once, SQLite refuses one of them without waiting.
      const deadline = Date.now() + BUSY_TIMEOUT_MS;
      for (;;) {
        try {
          driver.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
          return;
        } catch (error) {
          if (!isBusy(error) || Date.now() > deadline) throw error;
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
        }
      }
    },
    waitForDisk: (waits) => driver.exec(`PRAGMA synchronous = ${waits ? "FULL" : "NORMAL"}`),
    checkpoint() {
      try {
        driver.exec("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
      } catch {
        // What stays in the log is committed all the same, and the next connection reads it there.
      }
    },
    close() {
      if (driver.isOpen) driver.close();
    },
  };
}
