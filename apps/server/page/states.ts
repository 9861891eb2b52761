import type { BuildState, Priority, TaskPhase } from "@joan-agents/core";
import type { TaskSummary } from "./api.js";

export type Tone = "question" | "review" | "problem" | "done" | "working" | "quiet";

interface Badge {
  label: string;
  tone: Tone;
}

/** How each state is named and coloured. */
const STATES: Record<TaskPhase, Badge> = {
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

/** The same for handed-over work, in the order in which it usually goes. */
export const BUILD_STATES: Record<BuildState, Badge> = {
  blocked: { label: "Blocked", tone: "question" },
  ready: { label: "Ready to build", tone: "done" },
  "in-progress": { label: "In progress", tone: "working" },
  failing: { label: "Failing", tone: "problem" },
  merged: { label: "Merged", tone: "review" },
};

/** Shown in place of the state while the agents keep failing on a task. */
const HELD_UP: Badge = { label: "Held up", tone: "problem" };

export function badgeOf({ state, failure, build }: TaskSummary): Badge {
  if (failure) return HELD_UP;
  return build ? BUILD_STATES[build.state] : STATES[state];
}

export const PRIORITIES: Priority[] = ["urgent", "high", "medium", "low", "none"];

/** One kind of work that waits for a person. */
export interface Group {
  title: string;
  tone: Tone;
  /** A group without this text appears only when it has tasks. */
  empty?: string;
  includes(task: TaskSummary): boolean;
}

const inState =
  (...states: TaskPhase[]): Group["includes"] =>
  ({ state, failure }) =>
    !failure && states.includes(state);

/** In the order shown. */
export const WAITING: Group[] = [
  {
    title: "Questions to answer",
    includes: inState("needs-answer"),
    tone: "question",
    empty: "No open questions.",
  },
  {
    title: "Plans to review",
    includes: inState("needs-review"),
    tone: "review",
    empty: "No plans to review.",
  },
  { title: "Paused", includes: inState("paused"), tone: "quiet", empty: "Nothing is paused." },
  { title: "Tasks to fix", includes: inState("invalid", "stranded"), tone: "problem" },
  { title: HELD_UP.label, includes: ({ failure }) => failure !== undefined, tone: HELD_UP.tone },
];

export const groupOf = (task: TaskSummary): Group | undefined =>
  WAITING.find(({ includes }) => includes(task));

/** By priority, then oldest first. */
export function byUrgency(a: TaskSummary, b: TaskSummary): number {
  const rank = PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority);
  return rank || Date.parse(a.createdAt) - Date.parse(b.createdAt);
}

export const titleOf = ({ title }: { title: string }): string => title.trim() || "Untitled task";
