import { type Clock, systemClock } from "../clock.js";
import type { Dispatcher, JobHandler, Lease } from "../contracts/dispatcher.js";

/** A queue of task ids in this process. It runs at most one job for a task at a time. */
interface WorkQueue extends Dispatcher {
  /** Resolves when no job is waiting or running. Delayed jobs do not count. */
  drain(): Promise<void>;
}

/** The `Dispatcher` of one process. Passes and services both run their jobs on it. */
export function inProcessDispatcher({ clock = systemClock }: { clock?: Clock } = {}): WorkQueue {
  /** In order of arrival. A task that is also running is skipped until its job ends. */
  const waiting = new Set<string>();
  const running = new Map<string, Promise<void>>();
  /** The running jobs that still hold one of the `concurrency` slots. */
  const holdingSlot = new Set<string>();
  const delayed = new Map<string, AbortController>();
  let consumer: { handler: JobHandler; concurrency: number } | undefined;
  let isClosed = false;

  /** Jobs that have given up their slots are limited too, so that writes do not pile up before a slow board. */
  function hasRoom(concurrency: number): boolean {
    return holdingSlot.size < concurrency && running.size < (concurrency === 1 ? 1 : 2 * concurrency);
  }

  function startJobs(): void {
    for (const taskId of waiting) {
      if (!consumer || isClosed || !hasRoom(consumer.concurrency)) return;
      if (running.has(taskId)) continue;
      waiting.delete(taskId);
      holdingSlot.add(taskId);
      running.set(taskId, runHandler(consumer.handler, taskId));
    }
  }

  async function runHandler(handler: JobHandler, taskId: string): Promise<void> {
    const lease: Lease = {
      signal: new AbortController().signal,
      isHeld: async () => true,
      freeSlot() {
        holdingSlot.delete(taskId);
        startJobs();
      },
    };
    // A handler reports its own failures.
    const { retryAfterMs } = await handler(taskId, lease).catch(() => ({ retryAfterMs: undefined }));
    running.delete(taskId);
    holdingSlot.delete(taskId);
    if (retryAfterMs !== undefined) enqueue(taskId, retryAfterMs);
    startJobs();
  }

  function enqueue(taskId: string, delayMs: number): void {
    if (isClosed || waiting.has(taskId)) return;
    delayed.get(taskId)?.abort();
    delayed.delete(taskId);
    if (delayMs <= 0) {
      waiting.add(taskId);
      startJobs();
      return;
    }
    const timer = new AbortController();
    delayed.set(taskId, timer);
    void clock.sleep(delayMs, timer.signal).then(() => timer.signal.aborted || enqueue(taskId, 0));
  }

  async function drain(): Promise<void> {
    while (running.size > 0) await Promise.all(running.values());
  }

  return {
    dispatch: async (taskId, { delayMs = 0 } = {}) => enqueue(taskId, delayMs),
    consume(handler, { concurrency }) {
      consumer = { handler, concurrency };
      startJobs();
    },
    claimPoll: async () => true,
    depth: async () => waiting.size + running.size + delayed.size,
    drain,
    close() {
      isClosed = true;
      for (const timer of delayed.values()) timer.abort();
      return drain();
    },
  };
}
