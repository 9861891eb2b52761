import { LRUCache } from "lru-cache";
import { backoffEvent } from "../board/connection.js";
import { inspectById } from "../board/inspect.js";
import type { JobHandler, Lease } from "../contracts/dispatcher.js";
import { messageOf } from "../errors.js";
import { isWorkFor } from "../workflow/step.js";
import { backoffMs, isFatal, type Outage, outageOf } from "./failures.js";
import { runJob } from "./job.js";
import { report } from "./report.js";
import type { Runner } from "./runner.js";

/** Takes every step that a task has, one after another, and returns the outage that stopped it. */
async function advance(runner: Runner, id: string, lease: Lease): Promise<Outage | undefined> {
  for (;;) {
    const startedAt = runner.clock.now();
    const inspection = await inspectById(runner, id);
    const role = inspection && runner.roles.find((role) => isWorkFor(inspection.step, role));
    if (!inspection || !role) return undefined;
    const result = await runJob({ runner, role, id: inspection.snapshot.task.id, lease }, inspection);
    report(
      runner,
      role,
      inspection.snapshot.task,
      result,
      result.outcome === "deferred" ? undefined : startedAt,
    );
    if (!result.wrote) return result.outage;
  }
}

/** The job that a service runs for each task that it is told about. */
export function serviceJob(
  runner: Runner,
  intervalMs: number,
  onFatal: (error: unknown) => void,
): JobHandler {
  const { clock, breakers, signal } = runner;
  const streaks = new LRUCache<string, number>({ max: 2000 });
  let quietUntil = 0;

  function retryAfter(id: string, outage: Outage): number {
    const now = clock.now();
    const streak = (streaks.get(id) ?? 0) + 1;
    const wait = backoffMs(outage, streak, intervalMs, now);
    streaks.set(id, streak);
    if (now >= quietUntil) {
      quietUntil = now + wait;
      runner.emit(backoffEvent(outage.message, quietUntil, now));
    }
    return wait;
  }

  return async (id, lease) => {
    // There are no passes here, so a service that was down is tried again once the announced wait is over.
    if (quietUntil > 0 && clock.now() >= quietUntil) {
      breakers.reset(clock.now());
      quietUntil = 0;
    }
    let outage: Outage | undefined;
    try {
      outage = await advance(runner, id, lease);
    } catch (error) {
      if (isFatal(error)) onFatal(error);
      else outage = outageOf(error, "ba", clock.now());
      if (!outage && !signal?.aborted)
        runner.emit({ type: "warning", message: `Task ${id} failed: ${messageOf(error)}` });
    }
    // A shared queue outlives this process, and another worker can take the task from there.
    if (signal?.aborted) return { retryAfterMs: 0 };
    if (outage) return { retryAfterMs: retryAfter(id, outage) };
    streaks.delete(id);
    return {};
  };
}
