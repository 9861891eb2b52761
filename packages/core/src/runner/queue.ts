import { type Inspection, inspect, requireTask } from "../board/inspect.js";
import { byRank, type Rank, READY_GROUP, rankOf, scanBoard } from "../board/scan.js";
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
  const { has } = positionOf(task, runner.rules);
  const agent = has("ready") || has("planPendingApproval") || has("planned") ? "architect" : "ba";
  return { ...entryOf(runner, task, agent, "chore"), error };
}

/** All that the running agents have to do or wait for, in the order in which to take it. */
export async function buildQueue(runner: Runner): Promise<QueueEntry[]> {
  const { roles } = runner;
  const queue = await scanBoard(runner, {
    roles,
    concurrency: runner.concurrency,
    keep: (task, step) => entryForStep(runner, task, step),
    onFailure: (task, error) => unreadable(runner, task, error),
  });
  return queue.filter(({ agent }) => roles.includes(agent)).sort(byRank);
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
