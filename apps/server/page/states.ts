import type { TaskState } from "@joan-agents/core";

export type Tone = "question" | "review" | "problem" | "done" | "working" | "quiet";

/** How each state is named and coloured. */
export const STATES: Record<TaskState, { label: string; tone: Tone }> = {
  "needs-answer": { label: "Needs an answer", tone: "question" },
  "needs-review": { label: "Needs review", tone: "review" },
  paused: { label: "Paused", tone: "quiet" },
  invalid: { label: "Invalid", tone: "problem" },
  stranded: { label: "Stranded", tone: "problem" },
  "to-analyse": { label: "With the analyst", tone: "working" },
  "to-plan": { label: "With the architect", tone: "working" },
  "to-finish": { label: "With the agents", tone: "working" },
  "handed-over": { label: "Ready to build", tone: "done" },
  outside: { label: "Outside the workflow", tone: "quiet" },
};

/** What waits for a person, in the order shown. A group without `empty` appears only when it has tasks. */
export const WAITING: { title: string; states: TaskState[]; tone: Tone; empty?: string }[] = [
  { title: "Questions to answer", states: ["needs-answer"], tone: "question", empty: "No open questions." },
  { title: "Plans to review", states: ["needs-review"], tone: "review", empty: "No plans to review." },
  { title: "Paused", states: ["paused"], tone: "quiet", empty: "Nothing is paused." },
  { title: "Tasks to mend", states: ["invalid", "stranded"], tone: "problem" },
];

/** The tasks that wait for a person, in the order shown. */
export function waitingOf<T extends { state: TaskState }>(tasks: T[]): T[] {
  return WAITING.flatMap(({ states }) => tasks.filter(({ state }) => states.includes(state)));
}

export const titleOf = ({ title }: { title: string }): string => title.trim() || "Untitled task";
