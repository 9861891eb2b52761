// One step of one task: read it, get the writes, read it again, write. After a failed write it starts over.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Inspection, inspectById } from "../board/inspect.js";
import { BoardError, isFatal, messageOf } from "../errors.js";
import { type Change, refusedChange } from "../workflow/change.js";
import { beforePlanning } from "../workflow/sent-back.js";
import type { Snapshot } from "../workflow/snapshot.js";
import { type Chore, isJudgement, isWorkFor, type Judgement } from "../workflow/step.js";
import { askAgent } from "./ask-agent.js";
import { changeForChore, changeForDecision, profileOf } from "./compose.js";
import { boardOutage } from "./failures.js";
import { type JobResult, LEASE_LOST, resultOf, SKIPPED, STOPPED } from "./job-result.js";
import type { Job } from "./runner.js";
import { carryOutSplit } from "./split.js";
import { writeIfUnchanged, writeNow } from "./write.js";

const WRITE_ATTEMPTS = 3;
/** Time for a write that timed out to land, before we read to see whether it did. */
const LATE_WRITE_MS = 1000;

/** A change of which an unknown part reached the board. */
interface Interruption {
  snapshot: Snapshot;
  change: Change;
  error: BoardError;
}

/** The writes that come before the Architect is asked. A dry run stops at them only for a task that is sent back. */
async function preparationFor({ runner }: Job, { snapshot, step }: Inspection): Promise<Change | undefined> {
  if (step.type !== "plan" && step.type !== "revise") return undefined;
  if (runner.dryRun && !snapshot.has("planned")) return undefined;
  return beforePlanning(snapshot, await profileOf(runner));
}

/** The task needs no more work, so the interrupted change landed. Only a pause and the Architect's questions, whose tags go on first, can lack their comment. */
async function concludeInterrupted(
  job: Job,
  now: Snapshot,
  { snapshot, change }: Interruption,
): Promise<JobResult> {
  const isTagged =
    (change.outcome === "paused" && now.has("paused")) ||
    (job.role === "architect" && change.outcome === "needs-clarification" && now.has("needsClarification"));
  const lacksNotice = isTagged && now.comments.length === snapshot.comments.length;
  if (lacksNotice && !(await writeNow(job, change.writes.slice(-1)))) return LEASE_LOST;
  return { ...resultOf(change), wrote: true };
}

/** A change that the board keeps refusing gets one attempt more, which pauses the task. */
function mayTryAgain(error: unknown, attempt: number): error is BoardError {
  if (!(error instanceof BoardError) || isFatal(error)) return false;
  return attempt < WRITE_ATTEMPTS || (attempt === WRITE_ATTEMPTS && error.kind === "invalid");
}

async function changeFor(
  job: Job,
  snapshot: Snapshot,
  step: Judgement | Chore,
): Promise<{ change: Change } | JobResult> {
  const profile = await profileOf(job.runner);
  if (!isJudgement(step)) return { change: await changeForChore(step, snapshot, job.runner, profile) };
  const decision = await askAgent(job, snapshot, step);
  job.onJudged?.();
  return "outcome" in decision ? decision : { change: changeForDecision(snapshot, step, decision, profile) };
}

async function takeStep(job: Job, known: Inspection | undefined): Promise<JobResult> {
  const { runner, role, id } = job;
  let last: Interruption | undefined;
  for (let attempt = 1; ; attempt++) {
    const inspection = (!last && known) || (await inspectById(runner, id));
    if (!inspection) return SKIPPED;
    const { snapshot, step } = inspection;
    if (!isWorkFor(step, role)) return last ? concludeInterrupted(job, snapshot, last) : SKIPPED;

    const preparation = await preparationFor(job, inspection);
    const next =
      last && attempt > WRITE_ATTEMPTS
        ? { change: refusedChange(snapshot, last.error.message, await profileOf(runner)) }
        : preparation
          ? { change: preparation }
          : await changeFor(job, snapshot, step);
    if (!("change" in next)) return next;
    const { change } = next;
    if (runner.dryRun) return { ...resultOf(change), writes: change.writes };

    try {
      if (step.type === "split" && change.outcome !== "paused")
        return await carryOutSplit(job, inspection, step, change);
      const result = await writeIfUnchanged(job, inspection, change);
      // This ends: a change that the board keeps undoing soon fails.
      return change === preparation && result.wrote ? takeStep(job, undefined) : result;
    } catch (error) {
      if (!mayTryAgain(error, attempt)) throw error;
      last = { snapshot, change, error };
      // A column or tag may have been replaced since the board was described.
      if (error.kind === "invalid" || error.kind === "not-found") runner.layout.forget();
      if (error.kind === "unavailable") await runner.clock.sleep(LATE_WRITE_MS, runner.signal);
    }
  }
}

/** Takes one role's next step on one task. `known` spares the first read. Throws only what ends the run. */
export async function runJob(job: Job, known?: Inspection): Promise<JobResult> {
  const { runner, lease } = job;
  const isStopped = (): boolean => Boolean(runner.signal?.aborted || lease?.signal.aborted);
  // A local board and rules never wait for I/O, so without this they would starve signals and the server's requests.
  await nextTurn();
  if (isStopped()) return STOPPED;
  try {
    return await takeStep(job, known);
  } catch (error) {
    if (isFatal(error)) throw error;
    if (isStopped()) return STOPPED;
    return { outcome: "failed", detail: messageOf(error), outage: boardOutage(error, runner.clock.now()) };
  }
}
