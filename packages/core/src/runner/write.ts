import { type PreparedWrite, prepareWrites } from "../board/apply.js";
import { type Inspection, inspectById } from "../board/inspect.js";
import type { Task } from "../contracts/task.js";
import type { Change, Write } from "../workflow/change.js";
import { versionOf } from "../workflow/changes-since.js";
import { isJudgement } from "../workflow/step.js";
import { type JobResult, LEASE_LOST, resultOf, SKIPPED } from "./job-result.js";
import type { Job } from "./runner.js";

const MAX_REPAIRS = 3;
const REPAIR_WINDOW_MS = 600_000;

/** False when the lease was lost before the last write. */
async function send(
  { lease }: Job,
  writes: PreparedWrite[],
  onCreated?: (task: Task) => void,
): Promise<boolean> {
  for (const write of writes) {
    if (lease && !(await lease.isHeld())) return false;
    const created = await write();
    if (created) onCreated?.(created);
  }
  return true;
}

/** Writes without reading again, for a caller that has just read the task. False when the lease is lost. */
export async function writeNow(job: Job, writes: Write[]): Promise<boolean> {
  return send(job, await prepareWrites(job.runner, job.id, writes));
}

/**
 * Counts the changes in a row that only restore a column or tags, or pause the task. Without a cap on these, the agents
 * and a board automation that undoes them would take turns for ever.
 */
function countRepairs({ runner, id }: Job, { outcome, writes }: Change): number {
  if (outcome !== "paused" && writes.some(({ type }) => type === "add-comment" || type === "create-task"))
    return 0;
  const last = runner.repairs.get(id);
  return last && runner.clock.now() - last.at < REPAIR_WINDOW_MS ? last.count + 1 : 1;
}

/** Reads the task again, and makes the change only if nobody has changed it, so that a person's edit always wins. */
export async function writeIfUnchanged(
  job: Job,
  inspection: Inspection,
  change: Change,
  onCreated?: (task: Task) => void,
): Promise<JobResult> {
  const { runner, id } = job;
  const count = countRepairs(job, change);
  if (count > MAX_REPAIRS) {
    const detail = "the board keeps undoing the agents' changes. Check its automations.";
    return { outcome: "failed", detail };
  }
  return runner.access.inTurn(async () => {
    const writes = await prepareWrites(runner, id, change.writes);
    const fresh = await inspectById(runner, id);
    const scope = { withPeople: !isJudgement(inspection.step) };
    if (
      fresh?.step.type !== inspection.step.type ||
      versionOf(fresh.state, scope) !== versionOf(inspection.state, scope)
    )
      return SKIPPED;
    if (!(await send(job, writes, onCreated))) return LEASE_LOST;
    runner.repairs.set(id, { count, at: runner.clock.now() });
    return { ...resultOf(change), wrote: true };
  });
}
