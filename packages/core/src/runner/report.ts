import type { AgentRole } from "../contracts/agent.js";
import type { AnalystCounts, ArchitectCounts, TaskResult } from "../contracts/events.js";
import type { Task } from "../contracts/task.js";
import { maskSecrets } from "../secrets.js";
import { type Outcome, reportOf } from "../workflow/outcome.js";
import type { JobResult } from "./job-result.js";
import type { Runner } from "./runner.js";

/** What a report needs of a task. */
type TaskLabel = Pick<Task, "id" | "key" | "title">;

/** Tells the listener how a task ended. `startedAt` is absent for a task that only waits. */
export function report(
  runner: Runner,
  agent: AgentRole,
  { id, key, title: fullTitle }: TaskLabel,
  { outcome, detail, report: words, writes }: JobResult,
  startedAt?: number,
): TaskResult {
  const title = maskSecrets(fullTitle);
  const message = reportOf(outcome, title, agent, { detail, words });
  const result: TaskResult = { agent, id, key, title, outcome, message, ...(writes && { writes }) };
  const durationMs =
    startedAt === undefined || outcome === "deferred" ? undefined : runner.clock.now() - startedAt;
  runner.emit({ type: "task", ...result, ...(durationMs !== undefined && { durationMs }) });
  return result;
}

/** Tells the listener that an agent has found work, if it has. */
export function announceQueue({ emit }: Runner, agent: AgentRole, count: number): void {
  const tasks = count === 1 ? "1 task" : `${count} tasks`;
  if (count > 0) emit({ type: "queue", agent, count, message: `Found ${tasks} to process` });
}

/** How often each outcome came, for one agent. */
export type Tally = Map<Outcome, number>;

function counter(tally: Tally): (...outcomes: Outcome[]) => number {
  return (...outcomes) => outcomes.reduce((sum, outcome) => sum + (tally.get(outcome) ?? 0), 0);
}

function unfinishedCounts(tally: Tally): Pick<AnalystCounts, "paused" | "skipped" | "deferred" | "failed"> {
  const count = counter(tally);
  return {
    paused: count("paused"),
    skipped: count("skipped"),
    deferred: count("deferred"),
    failed: count("failed"),
  };
}

export function analystCounts(tally: Tally): AnalystCounts {
  const count = counter(tally);
  return {
    processed: count(...tally.keys()) - count("awaiting-clarification", "deferred"),
    ready: count("ready", "clarified"),
    needsClarification: count("needs-clarification", "needs-more-clarification"),
    awaitingResponse: count("awaiting-clarification"),
    invalid: count("invalid"),
    ...unfinishedCounts(tally),
  };
}

/** A plan that waits is seen by every pass of a loop, so only the last pass counts towards `awaitingApproval`. */
export function architectCounts(tally: Tally, awaitingApproval: number): ArchitectCounts {
  const count = counter(tally);
  return {
    plansCreated: count("plan-created"),
    plansApproved: count("plan-approved"),
    awaitingApproval,
    plansRevised: count("plan-revised"),
    replied: count("replied"),
    ...(tally.has("needs-clarification") && { asked: count("needs-clarification") }),
    ...unfinishedCounts(tally),
  };
}
