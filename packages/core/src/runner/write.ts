import { type PreparedWrite, prepareWrites } from "../board/apply.js";
import { type Look, lookUp } from "../board/look.js";
import type { Change, Write } from "../workflow/change.js";
import { stateOf } from "../workflow/snapshot.js";
import { EarlyEnd } from "./ending.js";
import type { Job } from "./runner.js";

const MOST_REPAIRS = 3;
const REPAIR_WINDOW_MS = 600_000;

async function send({ lease }: Job, writes: PreparedWrite[]): Promise<void> {
  for (const write of writes) {
    if (lease && !(await lease.isHeld())) {
      throw new EarlyEnd({ outcome: "deferred", detail: "another worker has taken it over" });
    }
    await write();
  }
}

/** Makes writes that follow from a read which has only just ended. */
export async function writeNow(job: Job, writes: Write[]): Promise<void> {
  await send(job, await prepareWrites(job.runner, job.id, writes));
}

/**
 * Counts the changes in a row that only put things back or pause. An automation that undoes them would otherwise be
 * fought as fast as the board allows.
 */
function repairsWith({ runner, id }: Job, { outcome, writes }: Change): number {
  if (outcome !== "paused" && writes.some(({ type }) => type === "add-comment")) return 0;
  const last = runner.repairs.get(id);
  return last && runner.clock.now() - last.at < REPAIR_WINDOW_MS ? last.count + 1 : 1;
}

/** People win: reads the task once more, and makes the change only if the task still stands as it did. */
export function writeIfUnchanged(job: Job, look: Look, change: Change): Promise<boolean> {
  const { runner, id } = job;
  const count = repairsWith(job, change);
  if (count > MOST_REPAIRS) {
    const detail = "the board keeps undoing the agents' changes. Check its automations.";
    throw new EarlyEnd({ outcome: "failed", detail });
  }
  return runner.access.inTurn(async () => {
    const writes = await prepareWrites(runner, id, change.writes);
    const fresh = await lookUp(runner, id);
    if (fresh?.step.type !== look.step.type || stateOf(fresh.snapshot) !== stateOf(look.snapshot))
      return false;
    await send(job, writes);
    runner.repairs.set(id, { count, at: runner.clock.now() });
    return true;
  });
}
