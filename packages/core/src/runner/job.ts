// One task's way through: read, work out the step, judge if need be, read again, write.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type PreparedWrite, prepareWrites } from "../board/apply.js";
import { type Look, lookUp } from "../board/look.js";
import type { Agent } from "../contracts/agent.js";
import type { Lease } from "../contracts/dispatcher.js";
import { BoardError, messageOf } from "../errors.js";
import { parseBlocks, textOf } from "../markdown/tree.js";
import { digest } from "../thread/fingerprint.js";
import { type Change, pauseChange, tagsOff, type Write } from "../workflow/change.js";
import type { Outcome } from "../workflow/outcome.js";
import { PAUSE_REASONS } from "../workflow/reasons.js";
import { stateOf, versionOf } from "../workflow/snapshot.js";
import { isJudgement, isWork, type Step } from "../workflow/step.js";
import { changeForChore, changeForJudgement, settingOf } from "./decide.js";
import { endsTheRun, type Outage, outageOf } from "./failures.js";
import { judge } from "./judge.js";
import type { Runner } from "./runner.js";

const WRITE_ATTEMPTS = 3;
/** Time for a write that timed out to land, before we read to see whether it did. */
const SETTLE_MS = 1000;
const SAME_CHANGE_LIMIT = 3;
const SAME_CHANGE_WINDOW_MS = 600_000;

/** How a job ended. */
export interface Ending {
  outcome: Outcome;
  detail?: string;
  /** In a dry run: what would have been written. */
  writes?: Write[];
  /** Whether the whole change reached the board. */
  wrote?: boolean;
  outage?: Outage;
}

interface Job {
  runner: Runner;
  agent: Agent;
  id: string;
  lease: Lease | undefined;
}

/** The job must not go on, and a later one may. */
class Deferred extends Error {
  constructor(
    message: string,
    readonly outage?: Outage,
  ) {
    super(message);
  }
}

export function isWorkFor(step: Step, agent: Agent): boolean {
  return isWork(step) && step.agent === agent.role;
}

async function send({ lease }: Job, writes: PreparedWrite[]): Promise<void> {
  for (const write of writes) {
    if (lease && !(await lease.isHeld())) throw new Deferred("another worker has taken it over");
    await write();
  }
}

async function apply(job: Job, writes: Write[]): Promise<void> {
  await send(job, await prepareWrites(job.runner, job.id, writes));
}

function claimJudgement({ runner, agent }: Job): void {
  const outage = runner.breakers.blocking(agent.role, runner.clock.now());
  if (outage) throw new Deferred(outage.message, outage);
  if (runner.judgementsLeft <= 0) throw new Deferred("this run's limit is reached");
  runner.judgementsLeft--;
}

async function decide(job: Job, { snapshot, step }: Look): Promise<Change> {
  const { runner, agent, id, lease } = job;
  if (isWork(step) && !isJudgement(step))
    return changeForChore(step, snapshot, agent, await settingOf(runner));

  const input = digest(
    step.type,
    snapshot.everything(),
    snapshot.record?.comment.id,
    snapshot.attachment?.content,
  );
  let unposted = runner.unposted.get(id);
  if (unposted?.input !== input) {
    claimJudgement(job);
    unposted = { input, judged: await judge(runner, agent, snapshot, lease?.signal) };
    runner.unposted.set(id, unposted);
    runner.breakers.succeeded(agent.role, runner.clock.now());
  }
  return changeForJudgement(unposted.judged, snapshot, agent, await settingOf(runner));
}

/** People win: the change is made only if the task still stands as it did. */
function writeIfUnchanged(job: Job, look: Look, change: Change): Promise<boolean> {
  return job.runner.access.inTurn(async () => {
    const writes = await prepareWrites(job.runner, job.id, change.writes);
    const fresh = await lookUp(job.runner, job.id);
    const isUnchanged =
      fresh?.step.type === look.step.type && stateOf(fresh.snapshot) === stateOf(look.snapshot);
    if (isUnchanged) await send(job, writes);
    return isUnchanged;
  });
}

/** An automation that undoes our writes would otherwise be fought as fast as the board allows. */
function timesUndone({ runner, id }: Job, look: Look): number {
  const last = runner.lastChanges.get(id);
  const isRecent = last && runner.clock.now() - last.at < SAME_CHANGE_WINDOW_MS;
  return isRecent && last.version === versionOf(look.snapshot) ? last.times : 0;
}

function endingOf({ outcome, reason }: Change): Ending {
  return { outcome, detail: reason && parseBlocks(reason).map(textOf).join("").trim() };
}

/** Joan's approval tag comes off before any planning, since it cannot be meant for a plan that is not written. */
async function withdrawApproval(job: Job, look: Look): Promise<Write[]> {
  const isPlanning = look.step.type === "plan" || look.step.type === "revise";
  return isPlanning ? tagsOff(look.snapshot, ["planApproved"], await settingOf(job.runner)) : [];
}

/** Takes the step once. Throws the board's error when a write fails. */
async function attempt(job: Job, look: Look, onWriting: (change: Change) => void): Promise<Ending> {
  const { runner, id } = job;
  const times = timesUndone(job, look);
  if (times >= SAME_CHANGE_LIMIT) {
    return {
      outcome: "failed",
      detail: "the board keeps undoing the agents' changes. Check its automations.",
    };
  }
  const change = await decide(job, look);
  onWriting(change);
  const wrote = await writeIfUnchanged(job, look, change);
  runner.unposted.delete(id);
  if (!wrote) return { outcome: "skipped" };
  runner.lastChanges.set(id, { version: versionOf(look.snapshot), times: times + 1, at: runner.clock.now() });
  return { ...endingOf(change), wrote };
}

/** A pause takes the task out of every queue, so its notice gets its one more try here. */
async function finishPause(job: Job, { snapshot }: Look, { writes }: Change): Promise<void> {
  if (snapshot.thread.at(-1)?.kind === "pause" || snapshot.oversized || !snapshot.has("paused")) return;
  const pauses = snapshot.thread.filter(({ kind }) => kind === "pause");
  const isMissing = (write: Write): boolean =>
    write.type === "add-comment" && !pauses.some(({ footer }) => footer && write.body.includes(footer.id));
  await apply(job, writes.filter(isMissing));
}

async function run(job: Job, first: Look | undefined): Promise<Ending> {
  const { runner, agent, id } = job;
  let unsure: Change | undefined;
  for (let tries = 1, look = first; ; tries++, look = undefined) {
    look ??= await lookUp(runner, id);
    if (!look) return { outcome: "skipped" };
    if (!isWorkFor(look.step, agent)) {
      if (!unsure) return { outcome: "skipped" };
      if (unsure.outcome === "paused") await finishPause(job, look, unsure);
      runner.unposted.delete(id);
      return { ...endingOf(unsure), wrote: true };
    }
    const withdrawal = await withdrawApproval(job, look);
    if (runner.dryRun) {
      const change = await decide(job, look);
      return { ...endingOf(change), writes: [...withdrawal, ...change.writes] };
    }
    try {
      if (withdrawal.length > 0 && tries < WRITE_ATTEMPTS) {
        await apply(job, withdrawal);
        continue;
      }
      return await attempt(job, look, (change) => {
        unsure = change;
      });
    } catch (error) {
      if (!(error instanceof BoardError) || endsTheRun(error)) throw error;
      // A column or tag may have been replaced since the board was described.
      if (error.kind === "invalid" || error.kind === "not-found") runner.layout.forget();
      if (tries < WRITE_ATTEMPTS && (unsure || withdrawal.length > 0)) {
        if (error.kind === "unavailable") await runner.clock.sleep(SETTLE_MS, runner.signal);
        continue;
      }
      if (error.kind !== "invalid" || !unsure) throw error;
      const pause = pauseChange(
        look.snapshot,
        PAUSE_REASONS.writeRefused(error.message),
        await settingOf(runner),
      );
      await apply(job, pause.writes);
      return { ...endingOf(pause), wrote: true };
    }
  }
}

/** Handles one task for one agent. Throws only what must end the run. */
export async function runJob(
  runner: Runner,
  agent: Agent,
  id: string,
  { look, lease }: { look?: Look; lease?: Lease } = {},
): Promise<Ending> {
  const { breakers, clock } = runner;
  const isStopped = (): boolean => Boolean(runner.signal?.aborted || lease?.signal.aborted);
  const stopped: Ending = { outcome: "deferred", detail: "the run was stopped" };
  // A local board and rules never wait for anything, and would starve signals and the server's requests.
  await nextTurn();
  if (isStopped()) return stopped;
  try {
    const ending = await run({ runner, agent, id, lease }, look);
    breakers.succeeded("board", clock.now());
    return ending;
  } catch (error) {
    if (error instanceof Deferred)
      return { outcome: "deferred", detail: error.message, outage: error.outage };
    if (endsTheRun(error)) throw error;
    if (isStopped()) return stopped;
    const outage = outageOf(error, agent.role, clock.now());
    if (outage) breakers.failed(outage);
    return { outcome: "failed", detail: messageOf(error), outage };
  }
}
