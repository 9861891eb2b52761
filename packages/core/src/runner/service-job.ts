import { backoffEvent } from "../board/connection.js";
import { inspectById } from "../board/inspect.js";
import type { JobHandler, Lease } from "../contracts/dispatcher.js";
import { messageOf } from "../errors.js";
import { isWorkFor } from "../workflow/step.js";
import { backoffMs, boardOutage, isFatal, type Outage } from "./failures.js";
import { runJob } from "./job.js";
import { type JobResult, SKIPPED } from "./job-result.js";
import { report } from "./report.js";
import type { Runner } from "./runner.js";
import type { Setbacks } from "./setbacks.js";

/** Takes every step that a task has, one after another, and returns the last result. `wrote` covers them all. */
async function advance(runner: Runner, id: string, lease: Lease): Promise<JobResult> {
  for (let wrote = false; ; wrote = true) {
    const startedAt = runner.clock.now();
    const inspection = await inspectById(runner, id);
    const role = inspection && runner.roles.find((role) => isWorkFor(inspection.step, role));
    if (!inspection || !role) return { ...SKIPPED, wrote };
    const { task } = inspection.snapshot;
    const result = await runJob({ runner, role, id: task.id, lease }, inspection);
    report(runner, role, task, result, result.outcome === "deferred" ? undefined : startedAt);
    if (!result.wrote) return { ...result, wrote };
  }
}

/** The job that a service runs for each task that it is told about. */
export function serviceJob(
  runner: Runner,
  intervalMs: number,
  setbacks: Setbacks,
  onFatal: (error: unknown) => void,
): JobHandler {
  const { clock, breakers, signal, emit } = runner;
  /** For each service that is down: how many waits in a row have been announced, and when the last one ends. */
  const waits = new Map<Outage["service"], { count: number; until: number }>();

  function afterError(id: string, error: unknown): JobResult {
    if (isFatal(error)) onFatal(error);
    const outage = boardOutage(error, clock.now());
    if (!outage && !signal?.aborted)
      emit({ type: "warning", message: `Task ${id} failed: ${messageOf(error)}` });
    return { outcome: "failed", detail: messageOf(error), outage };
  }

  /** `undefined` leaves the task to the next poll. All tasks that wait for one service share one wait. */
  function retryDelay(id: string, { outage, taskRemedy }: JobResult): number | undefined {
    const now = clock.now();
    if (!outage)
      return taskRemedy ? backoffMs(undefined, setbacks.attempts(id) + 1, intervalMs, now) : undefined;
    const { count = 0, until = 0 } = waits.get(outage.service) ?? {};
    if (now < until) return until - now;
    const wait = backoffMs(outage, count + 1, intervalMs, now);
    waits.set(outage.service, { count: count + 1, until: now + wait });
    emit(backoffEvent(outage.message, now + wait, now));
    return wait;
  }

  return async (id, lease) => {
    // There are no passes to reset a circuit breaker, so it resets when the announced wait is over.
    for (const [service, wait] of waits) {
      if (wait.until === 0 || clock.now() < wait.until) continue;
      wait.until = 0;
      breakers.succeeded(service, clock.now());
    }
    const result = await setbacks
      .track(id, () => advance(runner, id, lease))
      .catch((error: unknown) => afterError(id, error));
    // A shared queue outlives this process, and another worker can take the task from there.
    if (signal?.aborted) return { retryAfterMs: 0 };
    if (result.wrote) for (const wait of waits.values()) wait.count = 0;
    if (result.outcome !== "failed" && !result.outage) {
      setbacks.jobSucceeded(id);
      return {};
    }
    const retryAfterMs = retryDelay(id, result);
    setbacks.jobFailed(id, result, retryAfterMs && clock.now() + retryAfterMs);
    return { retryAfterMs };
  };
}
