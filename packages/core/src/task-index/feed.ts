// Reads a board's feed of changes. The cursor is a time by the board's clock, so a skewed local clock shifts only the overlap.
import * as z from "zod";
import type { Connection } from "../board/connection.js";

/** How late a feed may show a change: a search index lags, and GitLab stamps a task at most once a minute. */
const OVERLAP_MS = 300_000;

/** How far the feed has been read. All times are epoch milliseconds. */
export const cursorSchema = z.object({
  /** The latest time that the feed has given, by the board's clock. */
  asOf: z.number(),
  /** When it first gave that time, by our clock. */
  seenAt: z.number(),
  /** Where the next read starts: at `asOf` while more changes could get that same stamp, and else just after it. */
  since: z.number(),
  /** When a read last reached back for late changes, by our clock. */
  overlappedAt: z.number(),
});

export type Cursor = z.infer<typeof cursorSchema>;

/** A board that stamps in whole seconds can give later changes the same stamp, for up to a second. */
const resolutionOf = (stamp: number): number => (stamp % 1000 === 0 ? 1000 : 0);

/** The cursor after a read that began at `readAt`. */
function advance(cursor: Omit<Cursor, "since">, readAt: number): Cursor {
  const resolution = resolutionOf(cursor.asOf);
  const isComplete = resolution === 0 || readAt >= cursor.seenAt + resolution;
  return { ...cursor, since: isComplete ? cursor.asOf + (resolution || 1) : cursor.asOf };
}

/**
 * A cursor for a full read that is about to begin. With `waitOutStamp` it first lets the current stamp pass, so that
 * the next poll need not read a bulk edit's tasks again.
 */
export async function startFeed(
  { board, access, clock, signal }: Connection,
  waitOutStamp: boolean,
): Promise<Cursor | undefined> {
  const changes = await access.read(async (options) => board.listChanges?.(undefined, options));
  const asOf = Date.parse(changes?.asOf ?? "");
  if (Number.isNaN(asOf)) return undefined;
  const seenAt = clock.now();
  const wait = waitOutStamp ? resolutionOf(asOf) : 0;
  if (wait > 0) await clock.sleep(wait, signal);
  return advance({ asOf, seenAt, overlappedAt: seenAt }, seenAt + wait);
}

/** The tasks that changed since the cursor, and the next cursor. `undefined` when the board cannot tell. */
export async function readFeed(
  { board, access, clock }: Connection,
  cursor: Cursor,
): Promise<{ taskIds: string[]; cursor: Cursor } | undefined> {
  const readAt = clock.now();
  // Only some reads reach back for late changes. Otherwise quick polls would read each changed task again and again.
  const overlaps = readAt - cursor.overlappedAt >= OVERLAP_MS;
  const since = overlaps ? Math.min(cursor.since, cursor.overlappedAt - OVERLAP_MS) : cursor.since;
  const changes = await access.read(async (options) =>
    board.listChanges?.(new Date(since).toISOString(), options),
  );
  if (!changes) return undefined;

  const asOf = Date.parse(changes.asOf ?? "");
  const latest = asOf > cursor.asOf ? { asOf, seenAt: clock.now() } : cursor;
  const overlappedAt = overlaps ? readAt : cursor.overlappedAt;
  return { taskIds: changes.taskIds, cursor: advance({ ...latest, overlappedAt }, readAt) };
}
