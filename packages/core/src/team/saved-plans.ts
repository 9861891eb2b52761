// Leaves the plans that one command has read for the next, which then reads only those that the board's feed names.
import * as z from "zod";
import { openCache } from "../board/cache.js";
import type { Connection } from "../board/connection.js";
import type { Task } from "../contracts/task.js";
import { unlessRefused } from "../errors.js";
import { cursorSchema, readFeed, startFeed } from "../task-index/feed.js";
import { plannedWorkSchema } from "../task-index/saved-index.js";

/** A feed does not show every change, such as a deleted comment. */
const READ_ALL_EVERY_MS = 86_400_000;
/** Asking the feed takes about this many requests. */
const FEED_REQUESTS = 2;

const savedPlansSchema = z.object({
  cursor: cursorSchema,
  allReadAt: z.number(),
  plans: z.array(z.object({ id: z.string(), work: plannedWorkSchema.optional(), place: z.string() })),
});

/** Notes the saved plans of those `tasks` that have not changed, lets `readRest` note the others, and saves them all. */
export async function withSavedPlans(
  connection: Connection,
  tasks: Task[],
  readRest: () => Promise<void>,
): Promise<void> {
  const { board, clock, notedPlans, planCache } = connection;
  if (!planCache || board.local || tasks.length <= FEED_REQUESTS) return readRest();
  const cache = openCache(connection, planCache, "plans", savedPlansSchema);
  const now = clock.now();
  const saved = cache.get();
  const isRecent = saved && saved.allReadAt <= now && now - saved.allReadAt < READ_ALL_EVERY_MS;
  const feed = isRecent && (await unlessRefused(readFeed(connection, saved.cursor)));
  const cursor = feed ? feed.cursor : await unlessRefused(startFeed(connection, false));
  if (feed) {
    const unchanged = new Set(tasks.map(({ id }) => id));
    for (const id of feed.taskIds) unchanged.delete(id);
    for (const { id, work, place } of saved.plans)
      if (unchanged.has(id)) notedPlans.set(id, { work, place, at: now });
  }

  await readRest();
  const plans = tasks.flatMap(({ id }) => {
    const noted = notedPlans.get(id);
    return noted?.place ? { id, work: noted.work, place: noted.place } : [];
  });
  if (cursor) cache.set({ cursor, allReadAt: feed ? saved.allReadAt : now, plans });
}
