import type { Changes } from "@joan-agents/core";
import type { Database } from "./database.js";
import { isoTime } from "./rows.js";

/** Callers may ask for the changes since one second after the last one. */
const AHEAD_MS = 1000;

/** Every write sets its task's `changed_at` to a time later than all earlier ones, so that index is the feed. */
export function listChanges(database: Database, since: string | undefined): Changes | undefined {
  const last = database.get<{ last_time: number }>("SELECT last_time FROM counters")?.last_time ?? 0;
  const asOf = isoTime(last);
  if (since === undefined) return { taskIds: [], asOf };

  const from = Date.parse(since);
  const first = database.get<{ created_at: number }>(
    "SELECT created_at FROM tasks ORDER BY position LIMIT 1",
  );
  // A time outside this board's life may be from another file, before it was replaced or restored from a backup.
  if (!first || from < first.created_at || from > last + AHEAD_MS) return undefined;
  const changed = database.all<{ id: string }>("SELECT id FROM tasks WHERE changed_at >= ?", from);
  return { taskIds: changed.map(({ id }) => id), asOf };
}
