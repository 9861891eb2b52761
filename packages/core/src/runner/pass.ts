import { isTransient } from "../board/access.js";
import { byRank } from "../board/scan.js";
import type { AgentRole } from "../contracts/agent.js";
import type { TaskResult } from "../contracts/events.js";
import { messageOf } from "../errors.js";
import { boardOutage, type Outage } from "./failures.js";
import { runJob } from "./job.js";
import { deferredBy, type JobResult, OVER_LIMIT, STOPPED } from "./job-result.js";
import { runPipelined } from "./pipeline.js";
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
      outage: boardOutage(entry.error, clock.now()),
    };
  }
  const outage =
    breakers.blocking("board", clock.now()) ??
    (entry.need === "judgement" ? breakers.blocking(entry.agent, clock.now()) : undefined);
  return outage && deferredBy(outage);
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
  const outages: Outage[] = [];
  const { answers } = runner.models[role];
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
    if (result.outage) outages.push(result.outage);
    if (result.wrote && (result.outcome === "ready" || result.outcome === "clarified")) nowReady.push(entry);
    results.set(
      entry,
      report(runner, role, entry, result, unstarted?.outcome === "deferred" ? undefined : startedAt),
    );
  });

  // Tasks that fail while the model answers others are no outage.
  const modelWorks =
    runner.models[role].answers > answers && !runner.breakers.blocking(role, runner.clock.now());
  pass.outage = outages
    .filter(({ isUnconfirmed }) => !(isUnconfirmed && modelWorks))
    .reduce(worse, pass.outage);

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
    return { ...pass, outage: boardOutage(error, runner.clock.now()) };
  }

  let handedOn: QueueEntry[] = [];
  for (const role of runner.roles) {
    const own = [...queue.filter((entry) => entry.agent === role), ...handedOn].sort(byRank);
    handedOn = (await workThrough(runner, role, runner.strikes.failedLast(own), pass, abort)).map(
      forArchitect,
    );
  }
  return pass;
}
