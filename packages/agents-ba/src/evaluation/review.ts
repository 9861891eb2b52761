import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import {
  type Analyst,
  createMeter,
  isTaskFailure,
  type JobContext,
  type MeterOptions,
  ModelError,
  memoryLedger,
  messageOf,
  type Spend,
  type Verdict,
} from "@joan-agents/core";

/** A task that is on no board. */
export interface LooseTask {
  id: string;
  title: string;
  description: string;
}

/** A task with its verdict, or with the reason why it has none. */
export type Review<T extends LooseTask> =
  { task: T; verdict: Verdict; error?: undefined } | { task: T; verdict?: undefined; error: string };

/** What `reviewTasks` returns. */
export interface Reviews<T extends LooseTask> {
  /** In the order of the tasks. */
  reviews: Review<T>[];
  spend: Spend;
}

/** The options of `reviewTasks`. Each task has a budget of its own, and all count toward the day's in `ledger`. */
export interface ReviewOptions extends Omit<JobContext, "meter">, Pick<MeterOptions, "budget" | "ledger"> {
  analyst: Analyst;
  /** Default 4. */
  concurrency?: number;
  onProgress?(done: number): void;
}

const MOST_BYTES = 2 ** 20;
const OUTAGES = ["rate-limited", "unavailable"];
/** Rules never wait, so a signal is only heard if the loop pauses now and then. */
const PAUSE_EVERY = 100;

/**
 * Judges tasks without a board. One task's failure does not stop the others.
 * After an outage or a stop, the verdicts so far are kept and the rest say why they are missing.
 * A fault of the set-up, such as a bad key, rejects after one request.
 */
export async function reviewTasks<T extends LooseTask>(
  tasks: readonly T[],
  { analyst, budget, ledger = memoryLedger(), concurrency = 4, onProgress, signal, warn }: ReviewOptions,
): Promise<Reviews<T>> {
  const spend: Spend = { calls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0, unpricedTokens: 0 };
  const reviews: Review<T>[] = [];
  const queue = tasks.entries();
  let done = 0;
  let stoppedBy: string | undefined;
  let fault: { error: unknown } | undefined;

  async function review(task: T): Promise<Review<T>> {
    if (signal?.aborted) stoppedBy ??= "The run was stopped.";
    if (stoppedBy) return { task, error: stoppedBy };
    const { id, title, description } = task;
    if (Buffer.byteLength(title + description) > MOST_BYTES) {
      return { task, error: "The task's text is over the limit of 1 MiB. Shorten it." };
    }
    const meter = createMeter({ account: `review:${randomUUID()}`, budget, ledger });
    try {
      const brief = { task: { id, key: id, title, description }, thread: [] };
      return { task, verdict: await analyst.analyse(brief, { meter, signal, warn }) };
    } catch (error) {
      const kind = error instanceof ModelError ? error.kind : "";
      if (isTaskFailure(error)) return { task, error: messageOf(error) };
      if (!signal?.aborted && !OUTAGES.includes(kind)) fault ??= { error };
      stoppedBy ??= signal?.aborted ? "The run was stopped." : messageOf(error);
      return { task, error: stoppedBy };
    } finally {
      meter.release();
      for (const key of Object.keys(spend) as (keyof Spend)[]) spend[key] += meter.spend()[key];
    }
  }

  async function work(until: (review: Review<T>) => boolean): Promise<void> {
    for (const [at, task] of queue) {
      const result = await review(task);
      reviews[at] = result;
      onProgress?.(++done);
      if (until(result)) return;
      if (at % PAUSE_EVERY === 0) await setImmediate();
    }
  }

  // One at a time, until a verdict shows that the set-up works.
  await work(({ verdict }) => verdict !== undefined);
  await Promise.all(Array.from({ length: Math.max(1, concurrency) }, () => work(() => false)));
  if (fault) throw fault.error;
  return { reviews, spend };
}
