import type { WebhookEvent } from "@joan-agents/core";
import { systemClock } from "@joan-agents/core/internal";
import type { BoardFile } from "./file.js";

const INTERVAL_MS = 250;
const BATCH = 500;

interface Change {
  id: string;
  changed_at: number;
  edited_at: number;
}

/**
 * The changes from this call on. Every write gives its task a `changed_at` that is later than all earlier ones, so
 * one query of an index finds them, with no log to prune and no reliance on file system events.
 */
export function watchChanges(file: BoardFile, signal: AbortSignal): AsyncIterable<WebhookEvent> {
  const start = file.read((database) =>
    database.get<{ last_time: number }>("SELECT last_time FROM counters"),
  );
  return changesAfter(start?.last_time ?? 0, file, signal);
}

async function* changesAfter(
  start: number,
  file: BoardFile,
  signal: AbortSignal,
): AsyncIterable<WebhookEvent> {
  let seen = start;
  // An edit can lie before the batch in which its task turns up, so edits count from the last complete look.
  let caughtUp = start;
  while (!signal.aborted) {
    const changes = file.read((database) =>
      database.all<Change>(
        "SELECT id, changed_at, edited_at FROM tasks WHERE changed_at > ? ORDER BY changed_at LIMIT ?",
        seen,
        BATCH,
      ),
    );
    for (const textEdited of [false, true]) {
      const taskIds = changes.filter((task) => task.edited_at > caughtUp === textEdited).map(({ id }) => id);
      if (taskIds.length > 0) yield { taskIds, textEdited };
    }
    seen = changes.at(-1)?.changed_at ?? seen;
    if (changes.length < BATCH) {
      caughtUp = seen;
      await systemClock.sleep(INTERVAL_MS, signal);
    }
  }
}
