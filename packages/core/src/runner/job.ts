// One step of one task: read it, get the writes, read it again, write. After a failed write it starts over.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Inspection, inspectById } from "../board/inspect.js";
import { BoardError, isFatal, messageOf } from "../errors.js";
import type { Change } from "../workflow/change.js";
import { refusedChange } from "../workflow/pause.js";
import type { TaskState } from "../workflow/state.js";
import { type Action, isJudgement, isWorkFor, type Judgement, type Split } from "../workflow/step.js";
import { writesBeforePlanning } from "../workflow/writes-for.js";
import { askAgent } from "./ask-agent.js";
import { changeForAction, changeForDecision, profileOf } from "./compose.js";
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
  state: TaskState;
  change: Change;
  error: BoardError;
}

/** The writes that come before the Architect is asked. A dry run stops at them only for a task that is sent back. */
function preparationFor({ runner }: Job, { state, step }: Inspection): Change | undefined {
  if (step.type !== "plan" && step.type !== "revise") return undefined;
  if (runner.dryRun && !state.has("planned")) return undefined;
  return writesBeforePlanning(state);
}

/**
 * Ends a job whose write failed, but whose task now needs no more work, so the change reached the board after all.
 * A pause and the Architect's questions set their tags before they comment, so their comment may still have to be posted.
 */
async function concludeInterrupted(
  job: Job,
  now: TaskState,
  { state, change }: Interruption,
): Promise<JobResult> {
  const isTagged =
    (change.outcome === "paused" && now.has("paused")) ||
    (job.role === "architect" && change.outcome === "needs-clarification" && now.has("needsClarification"));
  const lacksComment = isTagged && now.comments.length === state.comments.length;
  if (lacksComment && !(await writeNow(job, change.writes.slice(-1)))) return LEASE_LOST;
  return { ...resultOf(change), wrote: true };
}

/** A change that the board keeps refusing gets one attempt more, which pauses the task. */
function mayTryAgain(error: unknown, attempt: number): error is BoardError {
  if (!(error instanceof BoardError) || isFatal(error)) return false;
  return attempt < WRITE_ATTEMPTS || (attempt === WRITE_ATTEMPTS && error.kind === "invalid");
}

async function changeFor(
  job: Job,
  state: TaskState,
  step: Judgement | Exclude<Action, Split>,
): Promise<{ change: Change } | JobResult> {
  const profile = await profileOf(job.runner);
  if (!isJudgement(step)) return { change: await changeForAction(job.runner, state, step, profile) };
  const decision = await askAgent(job, state, step);
  job.onJudged?.();
  return "outcome" in decision
    ? decision
    : { change: await changeForDecision(job.runner, state, step, decision, profile) };
}

/** Composes and makes the writes of a step. `onWrite` is told the change just before the first of them. */
async function attemptStep(
  job: Job,
  inspection: Inspection,
  step: Judgement | Action,
  onWrite: (change: Change) => void,
): Promise<JobResult & { isPreparation?: boolean }> {
  if (step.type === "split") return carryOutSplit(job, inspection, step, onWrite);
  const preparation = preparationFor(job, inspection);
  const next = preparation ? { change: preparation } : await changeFor(job, inspection.state, step);
  if (!("change" in next)) return next;
  if (job.runner.dryRun) return { ...resultOf(next.change), writes: next.change.writes };
  onWrite(next.change);
  const result = await writeIfUnchanged(job, inspection, next.change);
  return preparation && result.wrote ? { ...result, isPreparation: true } : result;
}

async function takeStep(job: Job, known: Inspection | undefined): Promise<JobResult> {
  const { runner, role, id } = job;
  let last: Interruption | undefined;
  for (let attempt = 1; ; attempt++) {
    const inspection = (!last && known) || (await inspectById(runner, id));
    if (!inspection) return SKIPPED;
    const { state, step } = inspection;
    if (!isWorkFor(step, role)) return last ? concludeInterrupted(job, state, last) : SKIPPED;
    if (last && attempt > WRITE_ATTEMPTS)
      return writeIfUnchanged(
        job,
        inspection,
        refusedChange(state, role, last.error.message, await profileOf(runner)),
      );

    let change: Change | undefined;
    try {
      const { isPreparation, ...result } = await attemptStep(job, inspection, step, (begun) => {
        change = begun;
      });
      // This cannot recurse for ever: `writeIfUnchanged` fails a change that the board keeps undoing.
      return isPreparation ? takeStep(job, undefined) : result;
    } catch (error) {
      if (!change || !mayTryAgain(error, attempt)) throw error;
      last = { state, change, error };
      // A column or tag may have been replaced since the board was described.
      if (error.kind === "invalid" || error.kind === "not-found") runner.layout.forget();
      if (error.kind === "unavailable") await runner.clock.sleep(LATE_WRITE_MS, runner.signal);
    }
  }
}

/** Takes one role's next step on one task. `known` is a fresh read of it, if the caller has one. Throws only fatal errors. */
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
