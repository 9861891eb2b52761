import pLimit from "p-limit";
import { isTransient } from "../board/access.js";
import { byRank } from "../board/scan.js";
import type { AgentRole } from "../contracts/agent.js";
import type { TaskResult } from "../contracts/events.js";
import { messageOf } from "../errors.js";
import { type Outage, outageOf } from "./failures.js";
import { runJob } from "./job.js";
import { deferredBy, type JobResult, OVER_LIMIT, STOPPED } from "./job-result.js";
import { buildQueue } from "./poll.js";
import { forArchitect, type QueueEntry, queueOfOne } from "./queue.js";
import { describeQueue, report } from "./report.js";
import type { Runner } from "./runner.js";

/** What one pass found and did. */
export interface Pass {
  results: TaskResult[];
  /** Tasks that wait for people, or for a run with more of its limit left, are not work. */
  hadWork: boolean;
  wrote: boolean;
  outage?: Outage;
}

/** The outage to report of two: the board's, since no pass can start before it ends, or else the longer. */
function worse(a: Outage | undefined, b: Outage | undefined): Outage | undefined {
  if (!a || !b) return a ?? b;
  if ((a.service === "board") !== (b.service === "board")) return a.service === "board" ? a : b;
  return (b.retryAt ?? 0) > (a.retryAt ?? 0) ? b : a;
}

/** Why a queued task gets no job, if it does not. */
function withoutJob({ breakers, clock, signal }: Runner, entry: QueueEntry): JobResult | undefined {
  if (signal?.aborted) return STOPPED;
  if (entry.error) {
    return {
      outcome: "failed",
      detail: messageOf(entry.error),
      outage: outageOf(entry.error, entry.agent, clock.now()),
    };
  }
  const outage =
    breakers.blocking("board", clock.now()) ??
    (entry.need === "judgement" ? breakers.blocking(entry.agent, clock.now()) : undefined);
  return outage && deferredBy(outage);
}

/**
 * Runs a job for each entry, `concurrency` at a time. A job gives up its slot when it has been judged, so that a slow
 * board does not leave the model idle. At most twice as many jobs are open, so that writes do not pile up.
 */
async function runPipelined<T>(
  entries: T[],
  concurrency: number,
  run: (entry: T, onJudged: () => void) => Promise<void>,
): Promise<void> {
  const open = pLimit(concurrency === 1 ? 1 : 2 * concurrency);
  const judging = pLimit(concurrency);
  const takeSlot = (): Promise<() => void> =>
    new Promise((granted) => void judging(() => new Promise<void>((release) => granted(release))));
  const jobs = entries.map((entry) =>
    open(async () => {
      const release = await takeSlot();
      await run(entry, release).finally(release);
    }),
  );
  // Begun writes must finish before a failure is thrown.
  await Promise.allSettled(jobs);
  await Promise.all(jobs);
}

/** Works through one agent's queue, and returns the tasks that it marked Ready. */
async function workThrough(
  runner: Runner,
  role: AgentRole,
  queue: QueueEntry[],
  pass: Pass,
  abort: () => void,
): Promise<QueueEntry[]> {
  const beyondLimit = new Set(queue.filter(({ need }) => need === "judgement").slice(runner.judgementsLeft));
  const due = queue.filter((entry) => entry.need !== "person" && !beyondLimit.has(entry));
  const nowReady: QueueEntry[] = [];

  if (due.length > 0) {
    pass.hadWork = true;
    runner.emit({
      type: "queue",
      agent: role,
      count: due.length,
      message: describeQueue(due.length),
    });
  }
  const results = new Map<QueueEntry, TaskResult>();
  let hasThrown = false;
  await runPipelined(due, runner.concurrency, async (entry, onJudged) => {
    if (hasThrown) return;
    const startedAt = runner.clock.now();
    const unstarted = withoutJob(runner, entry);
    const result =
      unstarted ??
      (await runJob({ runner, role, id: entry.id, onJudged }).catch((error: unknown) => {
        hasThrown = true;
        abort();
        throw error;
      }));
    pass.wrote ||= result.wrote === true;
    pass.outage = worse(pass.outage, result.outage);
    if (result.wrote && (result.outcome === "ready" || result.outcome === "clarified")) nowReady.push(entry);
    results.set(
      entry,
      report(runner, role, entry, result, unstarted?.outcome === "deferred" ? undefined : startedAt),
    );
  });

  const waiting: JobResult = { outcome: role === "ba" ? "awaiting-clarification" : "awaiting-approval" };
  for (const entry of queue) {
    pass.results.push(
      results.get(entry) ?? report(runner, role, entry, beyondLimit.has(entry) ? OVER_LIMIT : waiting),
    );
  }
  return nowReady;
}

/** Builds the queue once, and lets each agent handle each of its tasks once. `abort` cancels the jobs under way. */
export async function runPass(runner: Runner, taskId: string | undefined, abort: () => void): Promise<Pass> {
  const pass: Pass = { results: [], hadWork: false, wrote: false };
  runner.breakers.reset(runner.clock.now());

  let queue: QueueEntry[];
  try {
    queue = await (taskId === undefined ? buildQueue(runner) : queueOfOne(runner, taskId));
  } catch (error) {
    if (runner.signal?.aborted) return pass;
    // Any other refusal to list the board means that the config names the wrong one.
    if (!isTransient(error)) throw error;
    return { ...pass, outage: outageOf(error, "ba", runner.clock.now()) };
  }

  let handedOn: QueueEntry[] = [];
  for (const role of runner.roles) {
    const own = [...queue.filter((entry) => entry.agent === role), ...handedOn].sort(byRank);
    handedOn = (await workThrough(runner, role, own, pass, abort)).map(forArchitect);
  }
  return pass;
}
