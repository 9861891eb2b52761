// One task's way through: read, decide, read again, write. After a failed write it starts over.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Look, lookUp } from "../board/look.js";
import { BoardError, messageOf } from "../errors.js";
import { type Change, pauseChange, tagsOff } from "../workflow/change.js";
import { PAUSE_REASONS } from "../workflow/reasons.js";
import { isWorkFor } from "../workflow/step.js";
import { decide, settingOf } from "./decide.js";
import { EarlyEnd, type Ending, endingOf, SKIPPED, STOPPED } from "./ending.js";
import { endsTheRun, outageOf } from "./failures.js";
import type { Job } from "./runner.js";
import { writeIfUnchanged, writeNow } from "./write.js";

const WRITE_ATTEMPTS = 3;
/** Time for a write that timed out to land, before we read to see whether it did. */
const SETTLE_MS = 1000;

/** A change of which an unknown part reached the board. */
interface Interruption {
  look: Look;
  change: Change;
  error: BoardError;
}

/** Joan's approval tag comes off before any planning, since it cannot be meant for a plan that is not written. */
async function read(job: Job, known: Look | undefined): Promise<Look | undefined> {
  const { runner, agent, id } = job;
  const look = known ?? (await lookUp(runner, id));
  const willPlan = agent.role === "architect" && (look?.step.type === "plan" || look?.step.type === "revise");
  if (!look?.snapshot.has("planApproved") || !willPlan || runner.dryRun) return look;
  await writeNow(job, tagsOff(look.snapshot, ["planApproved"], await settingOf(runner)));
  return lookUp(runner, id);
}

/** The task needs no more work, so the interrupted change went through, as far as any queue can tell. */
async function conclude(job: Job, { snapshot }: Look, { look, change }: Interruption): Promise<Ending> {
  const lacksNotice = snapshot.has("paused") && snapshot.comments.length === look.snapshot.comments.length;
  if (change.outcome === "paused" && lacksNotice) await writeNow(job, change.writes.slice(-1));
  return { ...endingOf(change), wrote: true };
}

/** A change that the board keeps refusing gets one attempt more, which pauses the task. */
function mayTryAgain(error: unknown, attempt: number): error is BoardError {
  if (!(error instanceof BoardError) || endsTheRun(error)) return false;
  return attempt < WRITE_ATTEMPTS || (attempt === WRITE_ATTEMPTS && error.kind === "invalid");
}

async function takeStep(job: Job, known: Look | undefined): Promise<Ending> {
  const { runner, agent } = job;
  let last: Interruption | undefined;
  for (let attempt = 1; ; attempt++) {
    const look = await read(job, last ? undefined : known);
    if (!look) return SKIPPED;
    if (!isWorkFor(look.step, agent.role)) return last ? conclude(job, look, last) : SKIPPED;

    const change =
      last && attempt > WRITE_ATTEMPTS
        ? pauseChange(look.snapshot, PAUSE_REASONS.writeRefused(last.error.message), await settingOf(runner))
        : await decide(job, look.snapshot, look.step);
    if (runner.dryRun) return { ...endingOf(change), writes: change.writes };

    try {
      return (await writeIfUnchanged(job, look, change)) ? { ...endingOf(change), wrote: true } : SKIPPED;
    } catch (error) {
      if (!mayTryAgain(error, attempt)) throw error;
      last = { look, change, error };
      // A column or tag may have been replaced since the board was described.
      if (error.kind === "invalid" || error.kind === "not-found") runner.layout.forget();
      if (error.kind === "unavailable") await runner.clock.sleep(SETTLE_MS, runner.signal);
    }
  }
}

/** Handles one task for one agent. `known` is a read that has only just ended. Throws only what ends the run. */
export async function runJob(job: Job, known?: Look): Promise<Ending> {
  const { runner, agent, id, lease } = job;
  const isStopped = (): boolean => Boolean(runner.signal?.aborted || lease?.signal.aborted);
  // A local board and rules never wait for anything, and would starve signals and the server's requests.
  await nextTurn();
  if (isStopped()) return STOPPED;
  try {
    const ending = await takeStep(job, known);
    runner.unposted.delete(id);
    runner.breakers.succeeded("board", runner.clock.now());
    return ending;
  } catch (error) {
    if (error instanceof EarlyEnd) return error.ending;
    if (endsTheRun(error)) throw error;
    if (isStopped()) return STOPPED;
    const outage = outageOf(error, agent.role, runner.clock.now());
    if (outage) runner.breakers.failed(outage);
    return { outcome: "failed", detail: messageOf(error), outage };
  }
}
