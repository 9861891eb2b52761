import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import {
  type Analyst,
  type JobContext,
  type JudgeResult,
  judgeTask,
  type MeterOptions,
  ModelError,
  type Spend,
  type Verdict,
} from "@joan-agents/core";
import { memoryLedger, messageOf } from "@joan-agents/core/internal";
import pLimit from "p-limit";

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

const OUTAGES = ["rate-limited", "unavailable"];
/** After this many failures in a row, a harmless task is sent to tell whether the tasks or the service cause them. */
const FAILURES_IN_A_ROW = 3;
const HARMLESS = { id: "probe", title: "Show the version number on the About page", description: "" };
const STOPPED = "The run was stopped.";

/** One task's text can cause a time-out, a server's error or a gateway's refusal. */
function mayBeTheTask(error: unknown): error is ModelError {
  if (!(error instanceof ModelError) || error.retryAfterMs !== undefined) return false;
  return error.reason ? error.reason !== "billing" : error.kind === "unavailable";
}

/**
 * Judges tasks without a board. One task's failure does not stop the others.
 * After an outage or a stop, the verdicts so far are kept and the rest say why they are missing.
 * An error in the set-up, such as a bad key, rejects after one request.
 */
export async function reviewTasks<T extends LooseTask>(
  tasks: readonly T[],
  { analyst, budget, ledger = memoryLedger(), concurrency = 4, onProgress, signal, warn }: ReviewOptions,
): Promise<Reviews<T>> {
  const run = `review:${randomUUID()}`;
  const total = memoryLedger();
  const onCall: MeterOptions["onCall"] = (call) => void total.record({ ...call, account: run });
  let done = 0;
  let failuresInARow = 0;
  let stoppedBy: string | undefined;
  let fatal: { error: unknown } | undefined;

  const ask = (task: LooseTask): Promise<JudgeResult<Verdict>> =>
    judgeTask(analyst, task, { account: `review:${randomUUID()}`, budget, ledger, signal, warn, onCall });

  /** Rejects only when the service or the set-up is the cause. */
  async function judge(task: T): Promise<Review<T>> {
    try {
      const { value, failure } = await ask(task);
      failuresInARow = 0;
      return value ? { task, verdict: value } : { task, error: failure };
    } catch (error) {
      if (!mayBeTheTask(error)) throw error;
      if (++failuresInARow === FAILURES_IN_A_ROW) {
        await ask(HARMLESS);
        failuresInARow = 0;
      }
      return { task, error: error.message };
    }
  }

  async function review(task: T): Promise<Review<T>> {
    // Rules never wait for I/O, so without this an abort signal would go unnoticed.
    await setImmediate();
    if (signal?.aborted) stoppedBy ??= STOPPED;
    try {
      return stoppedBy ? { task, error: stoppedBy } : await judge(task);
    } catch (error) {
      const isOutage = error instanceof ModelError && OUTAGES.includes(error.kind);
      if (!signal?.aborted && !isOutage) fatal ??= { error };
      stoppedBy ??= signal?.aborted ? STOPPED : messageOf(error);
      return { task, error: stoppedBy };
    } finally {
      done++;
      onProgress?.(done);
    }
  }

  // One at a time, until a verdict shows that the set-up works.
  const first: Review<T>[] = [];
  for (const task of tasks) {
    first.push(await review(task));
    if (first.at(-1)?.verdict) break;
  }
  const rest = await pLimit(Math.max(1, concurrency)).map(tasks.slice(first.length), review);
  if (fatal) throw fatal.error;
  return { reviews: [...first, ...rest], spend: await total.spentBy(run) };
}
