import { isTransient } from "../board/access.js";
import { type Inspection, inspect, requireTask } from "../board/inspect.js";
import { byRank, READY_GROUP } from "../board/rank.js";
import type { AgentRole } from "../contracts/agent.js";
import type { TaskResult } from "../contracts/events.js";
import { entryOf } from "../task-index/scan.js";
import type { QueueEntry } from "../task-index/task-index.js";
import { boardOutage, type Outage } from "./failures.js";
import { deferredBy, type JobResult, OVER_LIMIT } from "./job-result.js";
import { throwIfModelRefusesAll } from "./model-failure.js";
import { blockingModel } from "./outages.js";
import { announceQueue, report } from "./report.js";
import type { Runner } from "./runner.js";
import { work } from "./work.js";
import { inProcessDispatcher } from "./work-queue.js";

/** What one pass found and did. */
export interface Pass {
  results: TaskResult[];
  /** How many plans wait for a review after the pass. */
  awaitingApproval: number;
  /** Tasks that wait for people, or that are over the run's limit, do not count as work. */
  hadWork: boolean;
  wrote: boolean;
  outage?: Outage;
}

export const emptyPass = (): Pass => ({ results: [], awaitingApproval: 0, hadWork: false, wrote: false });

function whyLeftAlone({ state: { task }, step }: Inspection, { roles }: Runner): string | undefined {
  if (step.type === "stranded") return `Task '${task.title}' is left alone. ${step.problem} ${step.remedy}`;
  if (step.type === "ignore") {
    const reasons = {
      outside: "it is closed, is in a column that the agents do not work in, or lacks the onlyTag",
      paused: "it is paused",
      invalid: "it is Invalid, and has not changed",
      "handed-over": "it has been handed over",
    };
    return `Task '${task.title}' is left alone: ${reasons[step.state]}.`;
  }
  const other = step.agent === "ba" ? "Business Analyst" : "Architect";
  return roles.includes(step.agent) ? undefined : `Task '${task.title}' is with the ${other}.`;
}

/** The queue of a run that is about one task. */
async function queueOfOne(runner: Runner, id: string): Promise<QueueEntry[]> {
  runner.openTasks.forget();
  const inspection = await inspect(runner, await requireTask(runner, id));
  const message = whyLeftAlone(inspection, runner);
  if (message) runner.emit({ type: "warning", message });
  const { next, ...entry } = entryOf(runner, inspection);
  return next && !message ? [{ ...entry, next }] : [];
}

/** A task that the Business Analyst has just marked Ready joins the Architect's queue in the same pass. */
function forArchitect({ id, key, title, rank: [, priority, createdAt] }: QueueEntry): QueueEntry {
  const next = { agent: "architect", need: "judgement" } as const;
  return { id, key, title, next, rank: [READY_GROUP, priority, createdAt] };
}

/** Of two outages, the board's matters more, since no pass can start before it ends. Otherwise the longer one does. */
function worse(a: Outage | undefined, b: Outage): Outage {
  if (!a) return b;
  if ((a.service === "board") !== (b.service === "board")) return a.service === "board" ? a : b;
  return (b.retryAt ?? 0) > (a.retryAt ?? 0) ? b : a;
}

/** A reply leaves a task where it was, and a question can also be asked about a plan that was handed over. */
function awaitsApproval({ status }: QueueEntry, { outcome }: JobResult): boolean {
  if (outcome === "replied") return status?.state !== "handed-over";
  return outcome === "plan-created" || outcome === "plan-revised" || outcome === "awaiting-approval";
}

type Finished = { result: JobResult; reported: TaskResult };

/** Enqueues all the entries, and drains the queue. `abort` cancels the other jobs when one throws. */
async function runJobs(
  runner: Runner,
  entries: QueueEntry[],
  abort: () => void,
): Promise<[string, Finished][]> {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const finished: [string, Finished][] = [];
  const errors: unknown[] = [];

  async function handle(entry: QueueEntry, onJudged?: () => void): Promise<void> {
    const { id, next } = entry;
    const startedAt = runner.clock.now();
    // While the model is down, there is no need even to read a task that waits for it.
    const needsModel = next.need === "judgement" && !runner.failures.get(id)?.unposted;
    const outage = needsModel ? blockingModel(runner, next.agent) : undefined;
    const result = outage ? deferredBy(outage) : await work({ runner, role: next.agent, id, onJudged });
    runner.index.markChanged([id]);
    finished.push([id, { result, reported: report(runner, next.agent, entry, result, startedAt) }]);
  }

  const queue = inProcessDispatcher(runner);
  for (const { id } of entries) await queue.dispatch(id);
  queue.consume(async (id, { freeSlot }) => {
    const entry = byId.get(id);
    try {
      if (entry && errors.length === 0) await handle(entry, freeSlot);
    } catch (error) {
      errors.push(error);
      abort();
    }
    return {};
  }, runner);
  // Writes that have begun finish before an error is thrown.
  await queue.drain();
  if (errors.length > 0) throw errors[0];
  return finished;
}

/** Works through one agent's queue, and adds the results to `pass`. Returns the tasks that were marked Ready. */
async function runAgent(
  runner: Runner,
  role: AgentRole,
  queue: QueueEntry[],
  pass: Pass,
  abort: () => void,
): Promise<QueueEntry[]> {
  const isPaidFor = ({ id }: QueueEntry): boolean => runner.failures.get(id)?.unposted !== undefined;
  const toJudge = queue.filter((entry) => entry.next.need === "judgement" && !isPaidFor(entry));
  const overLimit = new Set(toJudge.slice(runner.judgementsLeft));
  const due = queue.filter((entry) => entry.next.need !== "person" && !overLimit.has(entry));
  announceQueue(runner, role, due.length);
  pass.hadWork ||= due.length > 0;

  // Decisions that the board refused earlier go first, because they show at no cost whether it takes writes again.
  const retried = await runJobs(runner, due.filter(isPaidFor), abort);
  if (retried.length > 0) runner.breakers.board.close();
  const finished = new Map(retried);
  const others = due.filter(({ id }) => !finished.has(id));
  for (const [id, job] of await runJobs(runner, others, abort)) finished.set(id, job);
  throwIfModelRefusesAll(runner, role);

  const waiting: JobResult = { outcome: role === "ba" ? "awaiting-clarification" : "awaiting-approval" };
  const nowReady: QueueEntry[] = [];
  for (const entry of queue) {
    const job = finished.get(entry.id);
    const result = job?.result ?? (overLimit.has(entry) ? OVER_LIMIT : waiting);
    const { outcome, outage, wrote = false } = result;
    pass.results.push(job?.reported ?? report(runner, role, entry, result));
    pass.wrote ||= wrote;
    if (role === "architect" && awaitsApproval(entry, result)) pass.awaitingApproval++;
    if (wrote && (outcome === "ready" || outcome === "clarified")) nowReady.push(entry);
    // A failure is no outage if the service has worked since.
    if (outage && (outcome === "deferred" || runner.breakers[outage.service].outage))
      pass.outage = worse(pass.outage, outage);
  }
  return nowReady;
}

/** Polls the board, and returns the agents' queue. */
export async function pollQueue({ index, failures, roles }: Runner): Promise<QueueEntry[]> {
  await index.poll();
  const queue = index.queue().filter(({ next }) => roles.includes(next.agent));
  failures.keepOnly(queue.filter(({ next }) => next.need !== "person"));
  return queue;
}

/** Polls once, and lets each agent handle each of its tasks once. `abort` cancels the jobs that are under way. */
export async function runPass(runner: Runner, taskId: string | undefined, abort: () => void): Promise<Pass> {
  const pass = emptyPass();
  for (const breaker of Object.values(runner.breakers)) breaker.close();
  runner.openTasks.isPinned = true;

  let queue: QueueEntry[];
  try {
    queue = await (taskId === undefined ? pollQueue(runner) : queueOfOne(runner, taskId));
  } catch (error) {
    if (runner.signal?.aborted) return pass;
    // Any other refusal to list the board means that the config names the wrong one.
    if (!isTransient(error)) throw error;
    return { ...pass, outage: boardOutage(error, runner.clock.now()) };
  }

  let nowReady: QueueEntry[] = [];
  for (const role of runner.roles) {
    const own = [...queue.filter(({ next }) => next.agent === role), ...nowReady.map(forArchitect)];
    nowReady = await runAgent(runner, role, runner.failures.failedLast(own.sort(byRank)), pass, abort);
  }
  return pass;
}
