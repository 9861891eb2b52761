// Whom a task waits for, and since when.
import type { Person } from "../contracts/task.js";
import { counts } from "../thread/events.js";
import { isListed } from "../thread/people.js";
import { isTaskOfSplit } from "../workflow/parts.js";
import type { TaskState } from "../workflow/state.js";
import type { TaskPhase } from "../workflow/step.js";

/** Who is asked to review a plan. The config lists approvers by id or address, so one is named once they have commented. */
export function reviewersOf({ workflow, task, comments }: TaskState): Person[] {
  if (workflow.approvers.length === 0) return task.assignees ?? [];
  const known = [...comments.map(({ author }) => author), ...(task.assignees ?? []), task.reporter];
  return workflow.approvers.map((id) => ({
    id,
    name: known.find((person) => person && isListed(person, [id]))?.name ?? id,
  }));
}

/** The agents filed the tasks of a split, so those wait for the reporter of their parent. */
export function peopleAwaited(state: TaskState, phase: TaskPhase): string[] {
  const { reporter, assignees = [], description } = state.task;
  const asked = reporter && !isTaskOfSplit(description) ? [reporter] : [];
  const people: Partial<Record<TaskPhase, Person[]>> = {
    "needs-answer": asked,
    invalid: asked,
    "needs-review": reviewersOf(state),
    "handed-over": assignees,
  };
  return (people[phase] ?? []).map(({ name }) => name);
}

/** A reply from the agents, such as a notice, does not start a wait again. */
export function waitingSince({ task, thread, milestone, sincePause }: TaskState, phase: TaskPhase): string {
  const isAgentsTurn = phase === "to-analyse" || phase === "to-plan" || phase === "to-finish";
  const reply = isAgentsTurn ? thread.events.slice(milestone?.index).findLast(counts) : undefined;
  const pause = phase === "paused" ? sincePause.pause : undefined;
  return (reply ?? pause ?? milestone)?.comment.createdAt ?? task.createdAt;
}
