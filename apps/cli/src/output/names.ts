import type { AgentRole, Task, TaskPhase } from "@joan-agents/core";
import type { Config } from "@joan-agents/core/config";

export const AGENT_NAMES: Record<AgentRole, string> = { ba: "Business Analyst", architect: "Architect" };

export const STATE_NAMES: Record<TaskPhase, string> = {
  "to-analyse": "Queued for the Business Analyst",
  "to-plan": "Queued for the Architect",
  "to-finish": "Queued for an agent to finish a step",
  "needs-answer": "Waiting for answers",
  "needs-review": "Waiting for a review of the plan",
  invalid: "Invalid, and waiting for an edit",
  paused: "Paused",
  stranded: "Stranded",
  "handed-over": "Handed over",
  outside: "Outside the workflow",
};

/**
 * What a user types to name a task: its key without the `#`, which would start a comment in a shell. On a custom
 * board the shortened key could be another task's id, so the id is used there.
 */
export function handleOf({ id, key }: Pick<Task, "id" | "key">, { board }: Config): string {
  return key === id || !board.type ? id : key.replace(/^#/, "");
}
