// What passes and services both do for each task in the queue: run its job, and record how that ended.
import type { Inspection } from "../board/inspect.js";
import { maskSecrets } from "../secrets.js";
import { runJob } from "./job.js";
import { deferredBy, type JobResult } from "./job-result.js";
import { blockingBoard } from "./outages.js";
import type { Job, Runner } from "./runner.js";

/** Updates the task's failure record and the board's breaker after a job. */
export function recordResult(runner: Runner, id: string, result: JobResult): void {
  const { failures, breakers, clock } = runner;
  const earlier = failures.get(id);
  if (result.wrote) {
    breakers.board.succeeded();
    failures.serviceWorked("board", id);
  }
  if (result.outcome === "deferred") return;
  if (result.outcome !== "failed") {
    runner.unposted.delete(id);
    if (!earlier?.isPaused) failures.delete(id);
    return;
  }

  const { outage, failure } = result;
  if (outage?.service === "board") breakers.board.failed(outage, id);
  const decided = runner.unposted.get(id);
  const paidAt = decided?.input === earlier?.unposted?.input ? earlier?.unposted?.paidAt : undefined;
  const unposted = decided ? { ...decided, paidAt: paidAt ?? clock.now() } : earlier?.unposted;
  const service = failure?.service ?? outage?.service ?? (unposted && "board");
  failures.set(id, {
    service,
    message: maskSecrets(result.detail ?? ""),
    remedy: outage?.remedy,
    at: clock.now(),
    attempts: (earlier?.attempts ?? 0) + 1,
    othersSucceeded: earlier?.service === service && earlier?.othersSucceeded,
    atModel: earlier?.atModel,
    unposted,
    ...failure,
  });
}

/** Runs a job unless the board is down. `known` is a read of the task that the caller has just made. */
export async function work(job: Job, known?: Inspection): Promise<JobResult> {
  const { runner, id } = job;
  // The task has work again, so a person has resumed it and the cause of its pause is out of date.
  if (runner.failures.get(id)?.isPaused) runner.failures.delete(id);
  const outage = blockingBoard(runner);
  const result = outage ? deferredBy(outage) : await runJob(job, known);
  recordResult(runner, id, result);
  return result;
}
