import { type JobHandler, messageOf } from "@joan-agents/core";
import { type Job, Worker } from "bullmq";
import * as z from "zod";
import { type Connection, inTime } from "./connection.js";

/** The name of a job that only queues its task. */
export const REMINDER = "reminder";

const jobData = z.object({ taskId: z.string() });

// A task that takes its worker down this often is dropped until the next poll.
const MOST_TAKEOVERS = 3;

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
      // Renewing, not just looking, gives the write that follows a whole lease to finish in.
      const renew = (): Promise<number> => job.extendLock(job.token ?? "", leaseMs);
      if (!lease.signal.aborted && !(await connection.ask(renew).catch(() => 0))) lease.abort();
      return !lease.signal.aborted;
    }
    const { retryAfterMs } = await options.handler(taskId, { signal: lease.signal, isHeld });
    // A job that lost its lease was cut short, and Redis may have forgotten it.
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
    maxStalledCount: MOST_TAKEOVERS,
    runRetryDelay: 1000,
  });
  worker.on("lockRenewalFailed", (jobIds) => {
    for (const { jobId = "", lease } of running) if (jobIds.includes(jobId)) lease.abort();
  });
  worker.on("failed", (_job, error) =>
    warn(`A queued job failed, and waits for the next poll: ${messageOf(error)}`),
  );
  worker.on("error", (error) => {
    // The connection reports an outage once, and a lost lease is dealt with above.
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
    // Without Redis the jobs cannot be marked as done. Their leases run out, and another worker looks again.
    await inTime(worker.close(!connection.isUp())).catch(() => undefined);
  };
}
