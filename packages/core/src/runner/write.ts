import { type PreparedWrite, prepareWrites } from "../board/apply.js";
import { type Look, lookUp } from "../board/look.js";
import type { Change, Write } from "../workflow/change.js";
import { stateOf, versionOf } from "../workflow/snapshot.js";
import { EarlyEnd } from "./ending.js";
import type { Job } from "./runner.js";

const SAME_CHANGE_LIMIT = 3;
const SAME_CHANGE_WINDOW_MS = 600_000;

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

/** How often the task has lately been changed from exactly this state. */
function timesUndone({ runner, id }: Job, { snapshot }: Look): number {
  const last = runner.lastChanges.get(id);
  const isRecent = last && runner.clock.now() - last.at < SAME_CHANGE_WINDOW_MS;
  return isRecent && last.version === versionOf(snapshot) ? last.times : 0;
}

/** An automation that undoes our writes would otherwise be fought as fast as the board allows. */
export function giveWayToAutomations(job: Job, look: Look): void {
  if (timesUndone(job, look) < SAME_CHANGE_LIMIT) return;
  const detail = "the board keeps undoing the agents' changes. Check its automations.";
  throw new EarlyEnd({ outcome: "failed", detail });
}

/** People win: reads the task once more, and makes the change only if the task still stands as it did. */
export function writeIfUnchanged(job: Job, look: Look, change: Change): Promise<boolean> {
  const { runner, id } = job;
  return runner.access.inTurn(async () => {
    const writes = await prepareWrites(runner, id, change.writes);
    const fresh = await lookUp(runner, id);
    if (fresh?.step.type !== look.step.type || stateOf(fresh.snapshot) !== stateOf(look.snapshot))
      return false;
    await send(job, writes);
    const times = timesUndone(job, look) + 1;
    runner.lastChanges.set(id, { version: versionOf(look.snapshot), times, at: runner.clock.now() });
    return true;
  });
}
