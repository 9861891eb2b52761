import { type Clock, systemClock } from "../clock.js";
import type { Dispatcher, JobHandler } from "../contracts/dispatcher.js";

/** The `Dispatcher` of one process. */
export function inProcessDispatcher({ clock = systemClock }: { clock?: Clock } = {}): Dispatcher {
  /** In order of arrival. A task that is also running is skipped until its job ends. */
  const waiting = new Set<string>();
  const running = new Map<string, Promise<void>>();
  const delayed = new Map<string, AbortController>();
  let consumer: { handler: JobHandler; concurrency: number } | undefined;
  let closed = false;

  function startJobs(): void {
    for (const taskId of waiting) {
      if (!consumer || closed || running.size >= consumer.concurrency) return;
      if (running.has(taskId)) continue;
      waiting.delete(taskId);
      running.set(taskId, runHandler(consumer.handler, taskId));
    }
  }

  async function runHandler(handler: JobHandler, taskId: string): Promise<void> {
    const lease = { signal: new AbortController().signal, isHeld: async () => true };
    // A handler reports its own failures.
    const { retryAfterMs } = await handler(taskId, lease).catch(() => ({ retryAfterMs: undefined }));
    running.delete(taskId);
    if (retryAfterMs !== undefined) enqueue(taskId, retryAfterMs);
    startJobs();
  }

  function enqueue(taskId: string, delayMs: number): void {
    if (closed || waiting.has(taskId)) return;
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

  return {
    dispatch: async (taskId, { delayMs = 0 } = {}) => enqueue(taskId, delayMs),
    consume(handler, { concurrency }) {
      consumer = { handler, concurrency };
      startJobs();
    },
    claimPoll: async () => true,
    depth: async () => waiting.size + running.size + delayed.size,
    async close() {
      closed = true;
      for (const timer of delayed.values()) timer.abort();
      await Promise.all(running.values());
    },
  };
}
