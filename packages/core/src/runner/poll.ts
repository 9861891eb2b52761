// Finds the queue: from the last poll and the board's feed of changes where that saves requests, or else by a full read.
import { readFeed, startFeed } from "../board/feed.js";
import { byRank } from "../board/scan.js";
import { messageOf } from "../errors.js";
import { isFatal } from "./failures.js";
import type { LastPoll } from "./last-poll.js";
import { type QueueEntry, readAll, readSome } from "./queue.js";
import { type Runner, warnOnce } from "./runner.js";

/** A feed never shows some changes, such as an edited comment or a deleted task. */
const FULL_READ_EVERY_MS = 3_600_000;
/** Up to this many tasks, a full read is cheap enough for every poll. */
const SMALL_BOARD = 20;
/** A listing fetches many tasks in a request, so past this share of the board it beats reading them one by one. */
const LARGEST_SHARE = 0.25;

type Poll = Omit<LastPoll, "waiting" | "due"> & { queue: QueueEntry[] };

async function readChanged(runner: Runner, last: LastPoll | undefined): Promise<Poll | undefined> {
  if (!last?.cursor || last.boardSize <= SMALL_BOARD) return undefined;
  const age = runner.clock.now() - last.fullReadAt;
  if (age < 0 || age >= FULL_READ_EVERY_MS) return undefined;

  const feed = await readFeed(runner, last.cursor);
  const ids = new Set([...last.due, ...(feed?.taskIds ?? [])]);
  if (!feed || ids.size > last.boardSize * LARGEST_SHARE) return undefined;
  const queue = [...last.waiting.filter(({ id }) => !ids.has(id)), ...(await readSome(runner, [...ids]))];
  return { cursor: feed.cursor, fullReadAt: last.fullReadAt, boardSize: last.boardSize, queue };
}

async function poll(runner: Runner, last: LastPoll | undefined): Promise<Poll> {
  let failure: unknown;
  function fallBack(error: unknown): undefined {
    if (isFatal(error) || runner.signal?.aborted) throw error;
    failure = error;
  }

  const changed = await readChanged(runner, last).catch(fallBack);
  if (changed) return changed;
  const mayBeLarge = !last || last.boardSize > SMALL_BOARD;
  const cursor = await startFeed(runner, mayBeLarge).catch(fallBack);
  const fullReadAt = runner.clock.now();
  const all = await readAll(runner);
  // Only now: while the whole board is down, its feed is not the news.
  if (failure)
    warnOnce(runner, `Read every task, since the changed ones could not be read: ${messageOf(failure)}`);
  return { cursor, fullReadAt, ...all };
}

/** All that the runner's roles have to do or wait for, in the order in which to take it. */
export async function buildQueue(runner: Runner): Promise<QueueEntry[]> {
  const { lastPoll, layout, branches } = runner;
  layout.forget();
  branches.forget();
  if (!lastPoll) return (await readAll(runner)).queue.sort(byRank);

  const { queue, ...progress } = await poll(runner, lastPoll.get());
  const waiting = queue.filter((entry): entry is LastPoll["waiting"][number] => entry.need === "person");
  const due = queue.filter(({ need }) => need !== "person").map(({ id }) => id);
  lastPoll.set({ ...progress, waiting, due });
  return queue.sort(byRank);
}
