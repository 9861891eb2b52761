import { randomUUID } from "node:crypto";
import type { Dispatcher } from "@joan-agents/core";
import { Queue } from "bullmq";
import { type Connection, withTimeout } from "./connection.js";
import { REMINDER, startConsumer } from "./consumer.js";

// A claim ends a little early, so that a caller who sleeps exactly one interval never just misses its turn.
const CLAIM_SHARE = 0.98;

const RELEASE = `if redis.call("GET", KEYS[1]) == ARGV[1] then redis.call("DEL", KEYS[1]) end`;

interface DispatcherOptions {
  connection: Connection;
  name: string;
  prefix: string;
  leaseMs: number;
  warn(message: string): void;
}

export async function bullmqDispatcher(options: DispatcherOptions): Promise<Dispatcher> {
  const { connection, name, prefix } = options;
  const { client, ask } = connection;
  const queue = new Queue(name, { connection: client, prefix, streams: { events: { maxLen: 100 } } });
  // The queue only repeats the errors of the connection, which reports them itself.
  queue.on("error", () => undefined);
  await ask(() => queue.waitUntilReady());

  // A delayed retry is a separate job. If it were the task's one deduplicated job, it would swallow events that came
  // in the meantime, and an approval would wait until a model's outage was over.
  function add(taskId: string, delayMs: number): Promise<unknown> {
    const kind = delayMs > 0 ? REMINDER : "task";
    return queue.add(
      kind,
      { taskId },
      {
        // BullMQ's own ids start again after a wipe, while a job with the same id may still be running.
        jobId: randomUUID(),
        delay: Math.max(0, Math.ceil(delayMs)),
        // A task has one job, and gets one more afterwards if it is queued while that runs. The latest delay counts.
        deduplication: { id: `${kind}:${taskId}`, keepLastIfActive: true, reschedule: true },
        removeOnComplete: true,
        removeOnFail: true,
      },
    );
  }

  const pollKey = `${prefix}:${name}:poll`;
  const self = randomUUID();
  const stops: (() => Promise<void>)[] = [];
  let closed: Promise<void> | undefined;

  async function close(): Promise<void> {
    await Promise.all(stops.map((stop) => stop()));
    // Gives up the claim on polling, so that the next process polls at once for the events missed in between.
    if (connection.isUp()) await ask(() => client.eval(RELEASE, 1, pollKey, self)).catch(() => undefined);
    await withTimeout(queue.close()).catch(() => undefined);
  }

  return {
    async dispatch(taskId, { delayMs = 0 } = {}) {
      await ask(() => add(taskId, delayMs));
    },
    consume(handler, { concurrency }) {
      if (!closed) stops.push(startConsumer({ ...options, handler, concurrency, requeue: add }));
    },
    async claimPoll(intervalMs) {
      const lasts = Math.max(1, Math.floor(intervalMs * CLAIM_SHARE));
      return (await ask(() => client.set(pollKey, self, "PX", lasts, "NX"))) === "OK";
    },
    depth: () => ask(() => queue.getJobCountByTypes("waiting", "active", "delayed")),
    close() {
      closed ??= close();
      return closed;
    },
  };
}
