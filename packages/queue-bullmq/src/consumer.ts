import type { JobHandler } from "@joan-agents/core";
import { messageOf } from "@joan-agents/core/internal";
import { type Job, Worker } from "bullmq";
import * as z from "zod";
import { type Connection, withTimeout } from "./connection.js";

/** The name of a delayed job, which queues its task when it is due and does nothing else. */
export const REMINDER = "reminder";

const jobData = z.object({ taskId: z.string() });

// A job whose worker has died this often is dropped, and its task waits for the next poll.
const MAX_TAKEOVERS = 3;

interface ConsumerOptions {
  connection: Connection;
  name: string;
  prefix: string;
  leaseMs: number;
  concurrency: number;
  handler: JobHandler;
  /** Queues the task again, however long that takes. */
  requeue(taskId: string, delayMs: number): Promise<unknown>;
  warn(message: string): void;
}

/** Runs jobs until the returned function is called. That resolves when the running ones have ended. */
export function startConsumer(options: ConsumerOptions): () => Promise<void> {
  const { connection, leaseMs, warn } = options;
  const running = new Set<{ jobId?: string; lease: AbortController; done: Promise<unknown> }>();
  let stopping = false;

  /** Resolves with the delay before another try, if one is due. */
  async function handle(job: Job, taskId: string, lease: AbortController): Promise<number | undefined> {
    async function isHeld(): Promise<boolean> {
      // The lease is renewed and not only checked, so that the write that follows has a whole lease to finish in.
      const renew = (): Promise<number> => job.extendLock(job.token ?? "", leaseMs);
      if (!lease.signal.aborted && !(await connection.ask(renew).catch(() => 0))) lease.abort();
      return !lease.signal.aborted;
    }
    const { retryAfterMs } = await options.handler(taskId, { signal: lease.signal, isHeld });
    // After a lost lease the task is queued again: its job was cut short, and Redis may no longer hold it.
    return retryAfterMs ?? (lease.signal.aborted ? 0 : undefined);
  }

  async function run(job: Job): Promise<void> {
    const { taskId } = jobData.parse(job.data);
    if (stopping || job.name === REMINDER) return void (await options.requeue(taskId, 0));
    const lease = new AbortController();
    const entry = { jobId: job.id, lease, done: handle(job, taskId, lease) };
    running.add(entry);
    const delayMs = await entry.done.finally(() => running.delete(entry));
    if (delayMs !== undefined) await options.requeue(taskId, delayMs);
  }

  const worker = new Worker(options.name, run, {
    connection: connection.client,
    prefix: options.prefix,
    concurrency: options.concurrency,
    lockDuration: leaseMs,
    stalledInterval: Math.ceil(leaseMs / 6),
    maxStalledCount: MAX_TAKEOVERS,
    runRetryDelay: 1000,
  });
  worker.on("lockRenewalFailed", (jobIds) => {
    for (const { jobId = "", lease } of running) if (jobIds.includes(jobId)) lease.abort();
  });
  worker.on("failed", (_job, error) =>
    warn(`A queued job failed, and waits for the next poll: ${messageOf(error)}`),
  );
  worker.on("error", (error) => {
    // Outages are reported by the connection, and lost leases by `lockRenewalFailed`.
    const expected =
      !connection.isUp() ||
      "syscall" in error ||
      /\block\b|Missing key|not in the active/i.test(error.message);
    if (!expected && !stopping) warn(`The queue reported: ${error.message}`);
  });

  return async () => {
    stopping = true;
    await worker.pause(true);
    await Promise.allSettled([...running].map(({ done }) => done));
    // Without Redis the jobs cannot be marked as done. Their leases run out, and another worker runs them again.
    await withTimeout(worker.close(!connection.isUp())).catch(() => undefined);
  };
}
