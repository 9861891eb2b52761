import type { AgentRole } from "../contracts/agent.js";
import type { AnalystCounts, ArchitectCounts, TaskResult } from "../contracts/events.js";
import type { Task } from "../contracts/task.js";
import { maskSecrets } from "../secrets.js";
import { type Outcome, reportOf } from "../workflow/outcome.js";
import type { JobResult } from "./job-result.js";
import type { Runner } from "./runner.js";

/** What a report needs of a task. */
export type TaskLabel = Pick<Task, "id" | "key" | "title">;

/** Tells the listener how a task ended. `startedAt` is absent when no job ran. */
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
  const durationMs = startedAt === undefined ? undefined : runner.clock.now() - startedAt;
  runner.emit({ type: "task", ...result, ...(durationMs !== undefined && { durationMs }) });
  return result;
}

/** Other tools match on this line, so it has no singular. */
export const describeQueue = (count: number): string => `Found ${count} tasks to process`;

/** How often each outcome came, for one agent. */
export type Tally = Map<Outcome, number>;

function counter(tally: Tally): (...outcomes: Outcome[]) => number {
  return (...outcomes) => outcomes.reduce((sum, outcome) => sum + (tally.get(outcome) ?? 0), 0);
}

function setbacks(tally: Tally): Pick<AnalystCounts, "paused" | "skipped" | "deferred" | "failed"> {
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
    ...setbacks(tally),
  };
}

/** The outcomes that leave a plan waiting for its review. */
const AWAITS_APPROVAL: Outcome[] = ["plan-created", "plan-revised", "awaiting-approval", "replied"];

/** A plan that waits is seen by every pass of a loop, so only the last pass counts towards `awaitingApproval`. */
export function architectCounts(tally: Tally, lastPass: TaskResult[]): ArchitectCounts {
  const count = counter(tally);
  return {
    plansCreated: count("plan-created"),
    plansApproved: count("plan-approved"),
    awaitingApproval: lastPass.filter(
      ({ agent, outcome }) => agent === "architect" && AWAITS_APPROVAL.includes(outcome),
    ).length,
    plansRevised: count("plan-revised"),
    replied: count("replied"),
    ...(tally.has("needs-clarification") && { asked: count("needs-clarification") }),
    ...setbacks(tally),
  };
}
