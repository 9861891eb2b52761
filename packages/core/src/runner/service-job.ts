import { readIfPresent } from "../board/inspect.js";
import type { JobHandler, Lease } from "../contracts/dispatcher.js";
import { isFatal, messageOf } from "../errors.js";
import { decideByTagsAlone } from "../workflow/decide.js";
import { isWorkFor } from "../workflow/step.js";
import { backoffMs, boardOutage } from "./failures.js";
import { type JobResult, SKIPPED, STOPPED } from "./job-result.js";
import { report } from "./report.js";
import type { Runner } from "./runner.js";
import type { ServiceProgress } from "./service-status.js";
import { recordResult, work } from "./work.js";

/** After a back-off, a task that may have caused the failure starts this much later than those that only waited. */
const SUSPECT_DELAY_MS = 1000;

/** Takes every step that a task has, one after another, and returns the result of the last. */
async function advance(runner: Runner, id: string, lease: Lease): Promise<JobResult> {
  for (;;) {
    const startedAt = runner.clock.now();
    const inspection = await runner.index.inspect(id);
    const role = inspection && runner.roles.find((role) => isWorkFor(inspection.step, role));
    if (!inspection || !role) {
      recordResult(runner, id, SKIPPED);
      return SKIPPED;
    }
    const { task } = inspection.state;
    const result = await work({ runner, role, id: task.id, lease }, inspection);
    if (result.outcome !== "deferred") runner.index.markChanged([task.id]);
    report(runner, role, task, result, startedAt);
    if (!result.wrote) return result;
  }
}

/** Returns `undefined` to leave the task to the next poll. */
function retryDelay(
  runner: Runner,
  id: string,
  { outage, failure }: JobResult,
  intervalMs: number,
): number | undefined {
  if (outage) {
    const waitMs = runner.breakers[outage.service].backOff(outage, intervalMs);
    return failure ? waitMs + Math.min(waitMs, SUSPECT_DELAY_MS) : waitMs;
  }
  const attempts = runner.failures.get(id)?.attempts ?? 1;
  return failure && backoffMs(undefined, attempts, intervalMs, runner.clock.now());
}

/** The job that a service runs for each task that it is told about. */
export function serviceJob(
  runner: Runner,
  intervalMs: number,
  { running }: ServiceProgress,
  onFatal: (error: unknown) => void,
): JobHandler {
  const { clock, failures, signal, emit } = runner;

  function afterError(id: string, error: unknown): JobResult {
    if (isFatal(error)) onFatal(error);
    if (signal?.aborted) return STOPPED;
    const result: JobResult = {
      outcome: "failed",
      detail: messageOf(error),
      outage: boardOutage(error, clock.now()),
    };
    if (!result.outage) emit({ type: "warning", message: `Task ${id} failed: ${result.detail}` });
    recordResult(runner, id, result);
    return result;
  }

  return async (id, lease) => {
    running.set(id, clock.now());
    const result = await advance(runner, id, lease).catch((error: unknown) => afterError(id, error));
    running.delete(id);
    // A shared queue outlives this process, and another worker can take the task from there.
    if (signal?.aborted) return { retryAfterMs: 0 };
    const retryAfterMs = retryDelay(runner, id, result, intervalMs);
    const record = failures.get(id);
    if (record) record.retryAt = retryAfterMs === undefined ? undefined : clock.now() + retryAfterMs;
    return { retryAfterMs };
  };
}

/** Cancels the model call for a task that a person has just paused, closed or moved out of the workflow. */
export async function cancelIfUnwanted(runner: Runner, id: string): Promise<void> {
  const judgement = runner.judging.get(id);
  if (!judgement) return;
  const task = await readIfPresent(runner, id);
  if (!task || decideByTagsAlone(task, runner.workflow)) judgement.abort();
}
