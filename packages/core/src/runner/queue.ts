import { type Inspection, inspect, requireTask } from "../board/inspect.js";
import { type Rank, READY_GROUP, rankOf, type Scan, scanBoard, scanTasks } from "../board/scan.js";
import type { AgentRole } from "../contracts/agent.js";
import type { Task } from "../contracts/task.js";
import { positionOf } from "../workflow/snapshot.js";
import { isJudgement, isWork, type Step } from "../workflow/step.js";
import { isFatal } from "./failures.js";
import type { TaskLabel } from "./report.js";
import type { Runner } from "./runner.js";

/** A task in an agent's queue. It holds no text but the title, so a queue of any length is small. */
export interface QueueEntry extends TaskLabel {
  agent: AgentRole;
  rank: Rank;
  need: "judgement" | "chore" | "person";
  /** Why its thread or plan could not be read. */
  error?: unknown;
}

function entryOf(runner: Runner, task: Task, agent: AgentRole, need: QueueEntry["need"]): QueueEntry {
  return { id: task.id, key: task.key, title: task.title, agent, need, rank: rankOf(task, runner) };
}

function entryForStep(runner: Runner, task: Task, step: Step): QueueEntry | undefined {
  if (isWork(step)) return entryOf(runner, task, step.agent, isJudgement(step) ? "judgement" : "chore");
  return step.type === "wait" ? entryOf(runner, task, step.agent, "person") : undefined;
}

/** A task that cannot be read fails for this pass, in the queue that its tags suggest. */
function unreadable(runner: Runner, task: Task, error: unknown): QueueEntry {
  if (isFatal(error)) throw error;
  const { has } = positionOf(task, runner.workflow);
  const agent = has("ready") || has("planPendingApproval") || has("planned") ? "architect" : "ba";
  return { ...entryOf(runner, task, agent, "chore"), error };
}

function scanOf(runner: Runner): Scan<QueueEntry> {
  const { roles, concurrency } = runner;
  const ifOurs = (entry?: QueueEntry): QueueEntry | undefined =>
    entry && roles.includes(entry.agent) ? entry : undefined;
  return {
    roles,
    concurrency,
    keep: (task, step) => ifOurs(entryForStep(runner, task, step)),
    onFailure: (task, error) => ifOurs(unreadable(runner, task, error)),
  };
}

/** The queue entries of the whole board, and how many tasks were read to find them. */
export async function readAll(runner: Runner): Promise<{ queue: QueueEntry[]; boardSize: number }> {
  const { kept, listed } = await scanBoard(runner, scanOf(runner));
  return { queue: kept, boardSize: listed };
}

/** The queue entries of these tasks. */
export function readSome(runner: Runner, ids: string[]): Promise<QueueEntry[]> {
  return scanTasks(runner, ids, scanOf(runner));
}

function whyLeftAlone({ snapshot: { task }, step }: Inspection, { roles }: Runner): string | undefined {
  if (step.type === "stranded") return `Task '${task.title}' is left alone. ${step.problem} ${step.remedy}`;
  if (step.type === "ignore") {
    const reasons = {
      outside: "it is closed, is in a column that the agents do not work in, or lacks the onlyTag",
      paused: "it is paused",
      invalid: "it is Invalid, and has not changed",
      "handed-over": "it has been handed over",
    };
    return `Task '${task.title}' is left alone: ${reasons[step.state]}.`;
  }
  const other = step.agent === "ba" ? "Business Analyst" : "Architect";
  return roles.includes(step.agent) ? undefined : `Task '${task.title}' is with the ${other}.`;
}

/** The queue of a run that is about one task. */
export async function queueOfOne(runner: Runner, id: string): Promise<QueueEntry[]> {
  const task = await requireTask(runner, id);
  const inspection = await inspect(runner, task);
  const message = whyLeftAlone(inspection, runner);
  if (message) runner.emit({ type: "warning", message });
  const entry = entryForStep(runner, task, inspection.step);
  return entry && !message ? [entry] : [];
}

/** A task that the Business Analyst has just marked Ready, in the Architect's queue of the same pass. */
export function forArchitect(entry: QueueEntry): QueueEntry {
  const [, priority, createdAt] = entry.rank;
  return { ...entry, agent: "architect", need: "judgement", rank: [READY_GROUP, priority, createdAt] };
}
