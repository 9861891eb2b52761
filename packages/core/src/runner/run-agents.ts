import { backoffEvent } from "../board/connection.js";
import type { AgentRole } from "../contracts/agent.js";
import { DEFAULT_INTERVAL_MS, DEFAULT_MAX_IDLE_POLLS } from "../defaults.js";
import { InputError } from "../errors.js";
import { withLinkedController } from "../signals.js";
import { AGENT_NAMES } from "../workflow/outcome.js";
import type { Summary } from "./events.js";
import { backoffMs } from "./failures.js";
import type { RunOptions } from "./options.js";
import { type Pass, runPass } from "./pass.js";
import { analystCounts, architectCounts, type Tally } from "./report.js";
import { createRunner, type Runner } from "./runner.js";

const NOTHING_FOUND: Record<AgentRole, string> = {
  ba: "no tasks found",
  architect: "no tasks in Analyse need attention",
};

function reportIdle({ agents, emit }: Runner, count: number, limit: number): void {
  const max = Number.isFinite(limit) ? limit : null;
  for (const { role: agent } of agents) {
    emit({
      type: "idle",
      agent,
      count,
      max,
      message: `Idle poll #${count}/${max ?? "never"} - ${NOTHING_FOUND[agent]}`,
    });
  }
  if (count < limit) return;
  for (const { role: agent } of agents) {
    emit({
      type: "shutdown",
      agent,
      message: `Max idle polls reached. Shutting down ${AGENT_NAMES[agent]} agent.`,
    });
  }
}

/** Runs passes until the board has been idle for long enough, or the run is stopped. Returns the last. */
async function loop(
  runner: Runner,
  settings: NonNullable<RunOptions["loop"]>,
  next: () => Promise<Pass>,
): Promise<Pass> {
  const { intervalMs = DEFAULT_INTERVAL_MS, maxIdlePolls = DEFAULT_MAX_IDLE_POLLS } = settings;
  const { clock, signal } = runner;
  let idlePolls = 0;
  let outages = 0;
  for (;;) {
    const pass = await next();
    const { outage } = pass;
    if (signal?.aborted) return pass;
    outages = outage ? outages + 1 : 0;
    if (pass.hadWork) idlePolls = 0;

    if (outage && (!pass.wrote || outage.service === "board")) {
      const wait = backoffMs(outage, outages, intervalMs, clock.now());
      runner.emit(backoffEvent(outage.message.replace(/(?<![.!?])$/, "."), clock.now() + wait, clock.now()));
      await clock.sleep(wait, signal);
    } else if (!pass.wrote) {
      if (!pass.hadWork) reportIdle(runner, ++idlePolls, maxIdlePolls);
      if (!pass.hadWork && idlePolls >= maxIdlePolls) return pass;
      await clock.sleep(intervalMs, signal);
    }
    if (signal?.aborted) return pass;
  }
}

function summarise({ spend }: Runner, tallies: Map<AgentRole, Tally>, { results, outage }: Pass): Summary {
  const [ba, architect] = [tallies.get("ba"), tallies.get("architect")];
  const retryAt = outage?.retryAt === undefined ? {} : { retryAt: new Date(outage.retryAt).toISOString() };
  return {
    ok: !outage && results.every(({ outcome }) => outcome !== "failed"),
    ...(ba && { ba: analystCounts(ba) }),
    ...(architect && { architect: architectCounts(architect) }),
    tasks: results,
    spend,
    ...(outage && { outage: { message: outage.message, ...retryAt } }),
  };
}

/**
 * Runs the agents over a board: one pass, or a loop of them. A task or service that fails is reported in the
 * summary. Bad credentials or config are thrown.
 */
export function runAgents(options: RunOptions): Promise<Summary> {
  return withLinkedController([options.signal], async (controller) => {
    if (options.loop && options.dryRun) throw new InputError("A dry run is one pass, so it cannot loop.");
    const runner = createRunner({ ...options, signal: controller.signal });
    const tallies = new Map(runner.agents.map(({ role }): [AgentRole, Tally] => [role, new Map()]));

    async function next(): Promise<Pass> {
      const pass = await runPass(runner, options.taskId, () => controller.abort());
      // A task that still waits is the same task in every pass.
      for (const tally of tallies.values()) {
        for (const outcome of ["awaiting-clarification", "awaiting-approval", "deferred"] as const)
          tally.delete(outcome);
      }
      for (const { agent, outcome } of pass.results) {
        const tally = tallies.get(agent);
        tally?.set(outcome, (tally.get(outcome) ?? 0) + 1);
      }
      return pass;
    }

    return summarise(runner, tallies, await (options.loop ? loop(runner, options.loop, next) : next()));
  });
}
