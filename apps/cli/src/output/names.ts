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

/** Such as `the Linear team ENG`. */
export function boardName({ board, projectId, projectName }: Config): string {
  const names = {
    sqlite: "the local board",
    joan: `the Joan project ${projectName ?? projectId}`,
    linear: `the Linear team ${board.team}${board.project ? `, project ${board.project}` : ""}`,
    github: `the GitHub repository ${board.repo}`,
  };
  return board.type ? names[board.type] : `the board ${board.module}`;
}

/**
 * What to type for a task: its key, less the `#` that a shell would take for a comment. On a custom board that
 * could be another task's id, so there it is the id.
 */
export function handleOf({ id, key }: Pick<Task, "id" | "key">, { board }: Config): string {
  return board.type === "sqlite" || !board.type ? id : key.replace(/^#/, "");
}
