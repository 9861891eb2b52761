import { isPassing } from "../board/access.js";
import { byRank } from "../board/scan.js";
import type { Agent } from "../contracts/agent.js";
import { messageOf } from "../errors.js";
import { inParallel } from "../parallel.js";
import { deferredBy, type Ending, OVER_LIMIT, STOPPED } from "./ending.js";
import type { TaskResult } from "./events.js";
import { type Outage, outageOf } from "./failures.js";
import { runJob } from "./job.js";
import { buildQueue, passedOn, type Queued, queueOfOne } from "./queue.js";
import { report } from "./report.js";
import type { Runner } from "./runner.js";

/** What one pass found and did. */
export interface Pass {
  results: TaskResult[];
  /** Tasks that wait for people, or for a run with more of its limit left, are not work. */
  hadWork: boolean;
  wrote: boolean;
  outage?: Outage;
}

/** The board's wait matters most, since no pass can start before it ends. */
function worse(a: Outage | undefined, b: Outage | undefined): Outage | undefined {
  if (!a || !b) return a ?? b;
  if ((a.service === "board") !== (b.service === "board")) return a.service === "board" ? a : b;
  return (b.retryAt ?? 0) > (a.retryAt ?? 0) ? b : a;
}

/** Why a queued task gets no job, if it does not. */
function withoutJob({ breakers, clock, signal }: Runner, entry: Queued): Ending | undefined {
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

/** Works through one agent's queue, and returns the tasks that it marked Ready. */
async function work(
  runner: Runner,
  agent: Agent,
  queue: Queued[],
  pass: Pass,
  abort: () => void,
): Promise<Queued[]> {
  const { role } = agent;
  const beyondLimit = new Set(queue.filter(({ need }) => need === "judgement").slice(runner.judgementsLeft));
  const due = queue.filter((entry) => entry.need !== "person" && !beyondLimit.has(entry));
  const nowReady: Queued[] = [];

  if (due.length > 0) {
    pass.hadWork = true;
    runner.emit({
      type: "queue",
      agent: role,
      count: due.length,
      message: `Found ${due.length} tasks to process`,
    });
  }
  const results = new Map<Queued, TaskResult>();
  await inParallel(due, runner.concurrency, async (entry, stepAside) => {
    const startedAt = runner.clock.now();
    const unstarted = withoutJob(runner, entry);
    const ending =
      unstarted ??
      (await runJob({ runner, agent, id: entry.id, stepAside }).catch((error: unknown) => {
        abort();
        throw error;
      }));
    pass.wrote ||= ending.wrote === true;
    pass.outage = worse(pass.outage, ending.outage);
    if (ending.wrote && (ending.outcome === "ready" || ending.outcome === "clarified")) nowReady.push(entry);
    results.set(
      entry,
      report(runner, role, entry, ending, unstarted?.outcome === "deferred" ? undefined : startedAt),
    );
  });

  const waiting: Ending = { outcome: role === "ba" ? "awaiting-clarification" : "awaiting-approval" };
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
  runner.branches.forget();

  let queue: Queued[];
  try {
    queue = await (taskId === undefined ? buildQueue(runner) : queueOfOne(runner, taskId));
  } catch (error) {
    if (runner.signal?.aborted) return pass;
    // Any other refusal to list the board means that the config names the wrong one.
    if (!isPassing(error)) throw error;
    return { ...pass, outage: outageOf(error, "ba", runner.clock.now()) };
  }

  let handedOn: Queued[] = [];
  for (const agent of runner.agents) {
    const own = [...queue.filter((entry) => entry.agent === agent.role), ...handedOn].sort(byRank);
    handedOn = (await work(runner, agent, own, pass, abort)).map(passedOn);
  }
  return pass;
}
