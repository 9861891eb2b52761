import { type Look, lookAt, requireTask } from "../board/look.js";
import { byRank, type Rank, READY_GROUP, rankOf, scanBoard } from "../board/scan.js";
import type { AgentRole } from "../contracts/agent.js";
import type { Task } from "../contracts/task.js";
import { positionOf } from "../workflow/snapshot.js";
import { isJudgement, isWork, type Step } from "../workflow/step.js";
import { endsTheRun } from "./failures.js";
import type { TaskLabel } from "./report.js";
import type { Runner } from "./runner.js";

/** A task in an agent's queue. It holds no text but the title, so a queue of any length is small. */
export interface Queued extends TaskLabel {
  agent: AgentRole;
  rank: Rank;
  need: "judgement" | "chore" | "person";
  /** Why its thread or plan could not be read. */
  error?: unknown;
}

function queued(runner: Runner, task: Task, agent: AgentRole, need: Queued["need"]): Queued {
  return { id: task.id, key: task.key, title: task.title, agent, need, rank: rankOf(task, runner) };
}

function queuedFor(runner: Runner, task: Task, step: Step): Queued | undefined {
  if (isWork(step)) return queued(runner, task, step.agent, isJudgement(step) ? "judgement" : "chore");
  return step.type === "wait" ? queued(runner, task, step.agent, "person") : undefined;
}

/** A task that cannot be read fails for this pass, in the queue that its tags suggest. */
function unreadable(runner: Runner, task: Task, error: unknown): Queued {
  if (endsTheRun(error)) throw error;
  const { has } = positionOf(task, runner.rules);
  const agent = has("ready") || has("planPendingApproval") || has("planned") ? "architect" : "ba";
  return { ...queued(runner, task, agent, "chore"), error };
}

/** All that the running agents have to do or wait for, in the order in which to take it. */
export async function buildQueue(runner: Runner): Promise<Queued[]> {
  const roles = runner.agents.map(({ role }) => role);
  const queue = await scanBoard(runner, {
    roles,
    concurrency: runner.concurrency,
    keep: (task, step) => queuedFor(runner, task, step),
    onFailure: (task, error) => unreadable(runner, task, error),
  });
  return queue.filter(({ agent }) => roles.includes(agent)).sort(byRank);
}

function explainRest({ snapshot: { task }, step }: Look, { agents }: Runner): string | undefined {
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
  return agents.some(({ role }) => role === step.agent)
    ? undefined
    : `Task '${task.title}' is with the ${other}.`;
}

/** The queue of a run that is about one task. */
export async function queueOfOne(runner: Runner, id: string): Promise<Queued[]> {
  const task = await requireTask(runner, id);
  const look = await lookAt(runner, task);
  const message = explainRest(look, runner);
  if (message) runner.emit({ type: "warning", message });
  const entry = queuedFor(runner, task, look.step);
  return entry && !message ? [entry] : [];
}

/** A task that the Business Analyst has just marked Ready, in the Architect's queue of the same pass. */
export function passedOn(entry: Queued): Queued {
  const [, priority, createdAt] = entry.rank;
  return { ...entry, agent: "architect", need: "judgement", rank: [READY_GROUP, priority, createdAt] };
}
