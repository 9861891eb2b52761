import { type ConnectionOptions, connect } from "../board/connection.js";
import type { AgentRole } from "../contracts/agent.js";
import type { Summary } from "../contracts/events.js";
import { DEFAULT_INTERVAL_MS, DEFAULT_MAX_IDLE_POLLS } from "../defaults.js";
import { InputError } from "../errors.js";
import { withLinkedSignal } from "../signals.js";
import { AGENT_NAMES } from "../workflow/outcome.js";
import type { FinishOptions, RunOptions } from "./options.js";
import { emptyPass, type Pass, runPass } from "./pass.js";
import { analystCounts, architectCounts, type Tally } from "./report.js";
import { createRunner, type Runner, type RunnerSettings } from "./runner.js";

const NOTHING_FOUND: Record<AgentRole, string> = {
  ba: "no tasks found",
  architect: "no tasks in Analyse need attention",
};

function reportIdle({ roles, emit }: Runner, count: number, limit: number): void {
  const max = Number.isFinite(limit) ? limit : null;
  for (const agent of roles) {
    emit({
      type: "idle",
      agent,
      count,
      max,
      message: `Idle poll #${count}/${max ?? "never"} - ${NOTHING_FOUND[agent]}`,
    });
  }
  if (count < limit) return;
  for (const agent of roles) {
    emit({
      type: "shutdown",
      agent,
      message: `Max idle polls reached. Shutting down ${AGENT_NAMES[agent]} agent.`,
    });
  }
}

/** Runs passes until the board has been idle for long enough, or the run is stopped. */
async function loop(
  runner: Runner,
  settings: NonNullable<RunOptions["loop"]>,
  nextPass: () => Promise<Pass>,
): Promise<void> {
  const { intervalMs = DEFAULT_INTERVAL_MS, maxIdlePolls = DEFAULT_MAX_IDLE_POLLS } = settings;
  const { breakers, clock, signal } = runner;
  for (let idlePolls = 0; !signal?.aborted; ) {
    const { outage, wrote, hadWork } = await nextPass();
    if (signal?.aborted) return;
    if (hadWork) idlePolls = 0;
    if (outage && (!wrote || outage.service === "board")) {
      await clock.sleep(breakers[outage.service].backOff(outage, intervalMs), signal);
      continue;
    }
    breakers.board.succeeded();
    if (!hadWork) reportIdle(runner, ++idlePolls, maxIdlePolls);
    if (!hadWork && idlePolls >= maxIdlePolls) return;
    if (!wrote) await clock.sleep(intervalMs, signal);
  }
}

function summarise({ spend }: Runner, tallies: Map<AgentRole, Tally>, lastPass: Pass): Summary {
  const { results, outage, awaitingApproval } = lastPass;
  const [ba, architect] = [tallies.get("ba"), tallies.get("architect")];
  const retryAt = outage?.retryAt === undefined ? {} : { retryAt: new Date(outage.retryAt).toISOString() };
  return {
    ok: !outage && results.every(({ outcome }) => outcome !== "failed"),
    ...(ba && { ba: analystCounts(ba) }),
    ...(architect && { architect: architectCounts(architect, awaitingApproval) }),
    tasks: results,
    spend,
    ...(outage && { outage: { message: outage.message, ...retryAt } }),
  };
}

function run(options: ConnectionOptions & RunnerSettings): Promise<Summary> {
  const onFatal = new AbortController();
  return withLinkedSignal([options.signal, onFatal.signal], async (signal) => {
    if (options.loop && options.dryRun) throw new InputError("A dry run is one pass, so it cannot loop.");
    const runner = createRunner(connect({ ...options, signal }), options);
    const tallies = new Map(runner.roles.map((role): [AgentRole, Tally] => [role, new Map()]));
    let last: Pass = emptyPass();

    async function nextPass(): Promise<Pass> {
      last = await runPass(runner, options.taskId, () => onFatal.abort());
      // A task that still waits is reported in every pass, and must be counted once.
      for (const tally of tallies.values()) {
        for (const outcome of ["awaiting-clarification", "awaiting-approval", "deferred"] as const)
          tally.delete(outcome);
      }
      for (const { agent, outcome } of last.results) {
        const tally = tallies.get(agent);
        tally?.set(outcome, (tally.get(outcome) ?? 0) + 1);
      }
      return last;
    }

    await (options.loop ? loop(runner, options.loop, nextPass) : nextPass());
    return summarise(runner, tallies, last);
  });
}

/**
 * Runs the agents over a board: one pass, or a loop of them. A task or service that fails is reported in the
 * summary. Bad credentials or config are thrown.
 */
export function runAgents(options: RunOptions): Promise<Summary> {
  return run(options);
}

/** One pass that takes only the steps that need no agent: hand-overs, replies and interrupted steps. */
export function finishSteps(options: FinishOptions): Promise<Summary> {
  return run({ ...options, limit: 0 });
}
