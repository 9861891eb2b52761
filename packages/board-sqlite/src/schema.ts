import type { Database } from "./database.js";

// Times are epoch milliseconds. Columns of type ANY hold text, in either of its two stored forms.
// Long text comes last in a row, so that a scan of the other columns does not read it.
const FORMAT_1 = `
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
`;

function upgradeToFormat2(database: Database): void {
  // Release 0.2.0 added `closed_at` and `task_keys` on first use, so a file of format 1 may have them already.
  if (!database.get("SELECT 1 FROM pragma_table_info('tasks') WHERE name = 'closed_at'")) {
    database.exec("ALTER TABLE tasks ADD COLUMN closed_at INTEGER");
  }
  database.exec(`
    CREATE TABLE IF NOT EXISTS task_keys (idempotency_key ANY PRIMARY KEY, id ANY NOT NULL) STRICT;
    CREATE TABLE attachments (
      position INTEGER PRIMARY KEY,
      task INTEGER NOT NULL REFERENCES tasks,
      comment INTEGER REFERENCES comments,
      name ANY NOT NULL,
      bytes BLOB NOT NULL
    ) STRICT;
    CREATE INDEX attachments_by_task ON attachments (task);
  `);
}

/** The migration at index N turns format N into format N + 1. Never change one that was released: add another. */
export const MIGRATIONS: ((database: Database) => void)[] = [
  (database) => database.exec(FORMAT_1),
  upgradeToFormat2,
];
