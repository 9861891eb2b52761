import type { AgentRole, Task, TaskState } from "@joan-agents/core";
import type { Config } from "@joan-agents/core/config";

export const AGENT_NAMES: Record<AgentRole, string> = { ba: "Business Analyst", architect: "Architect" };

export const STATE_NAMES: Record<TaskState, string> = {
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
 * What to type for a task: its key, less the `#` that a shell would take for a comment. On a custom board that
 * could be another task's id, so there it is the id.
 */
export function handleOf({ id, key }: Pick<Task, "id" | "key">, { board }: Config): string {
  return key === id || !board.type ? id : key.replace(/^#/, "");
}
