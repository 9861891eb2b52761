// What `--no-task-text` prints, for a CI job whose logs, summaries and caches more people can read than the board.
// Any message can quote a task, even a service's reply, so only what is known to be safe is let through.
import type { AgentEvent, Summary, TaskResult, Verification } from "@joan-agents/core";
import type { Output } from "./output.js";

const HOW_TO_SEE =
  "The details are left out, because they can quote a task. " +
  "To see them, run `joan-agents doctor` or the same command on your own machine, without --no-task-text.";

/** These errors are about the set-up, and not about a task. */
const SAFE_ERROR_KINDS = ["usage", "input", "auth", "locked", "system", "interrupted"];

/** From now on, `out` leaves out the text of warnings, of progress, and of errors that can quote a task. */
export function hideDetails(out: Output): void {
  const { warn, error } = out;
  const hidden: Partial<Output> = {
    warn: () => warn(`The command gave a warning. ${HOW_TO_SEE}`),
    notice: () => undefined,
    debug: () => undefined,
    error({ kind, message }) {
      const isSafe = SAFE_ERROR_KINDS.includes(kind);
      error({ kind, message: isSafe ? message : `The command failed (${kind}). ${HOW_TO_SEE}` });
    },
  };
  Object.assign(out, hidden);
}

function taskWithoutText({ agent, id, key, outcome }: TaskResult): TaskResult {
  return { agent, id, key, outcome, title: "", message: `${key}: ${outcome}` };
}

export function eventWithoutText(event: AgentEvent): AgentEvent {
  if (event.type === "warning" || event.type === "backoff") return { ...event, message: HOW_TO_SEE };
  if (event.type !== "task") return event;
  // An empty list of writes still marks a dry run, which the journal does not record.
  return {
    type: "task",
    ...taskWithoutText(event),
    durationMs: event.durationMs,
    writes: event.writes && [],
  };
}

export function summaryWithoutText({ tasks, outage, ...totals }: Summary): Summary {
  return {
    ...totals,
    tasks: tasks.map(taskWithoutText),
    outage: outage && {
      ...outage,
      // Only the day's budget stops a run that is still ok, and its message holds nothing but figures.
      message: totals.ok ? outage.message : `A service failed, or the day's budget is used up. ${HOW_TO_SEE}`,
    },
  };
}

/** Prints the verdict and each criterion's status. Even a planned file's name can tell what a task is about. */
export function printVerificationWithoutText(out: Output, result: Verification): void {
  const { ok, task, posted } = result;
  const criteria = result.criteria.map(({ id, status }) => ({ id, status }));
  out.result({ ok, task: { id: task.id, key: task.key }, criteria, posted }, () =>
    [
      `The branch ${ok ? "passes" : "fails"} the check against the plan of task ${task.key}.`,
      "",
      ...criteria.map(({ id, status }) => `- ${id}: ${status}`),
      ...(result.empty ? ["- The branch changes nothing."] : []),
      ...(result.requirementsChanged ? ["- The requirements have changed since the plan was made."] : []),
      `- Concerns outside the criteria: ${result.concerns.length}`,
      `- Criteria that could not be confirmed: ${result.unconfirmed.length}`,
      `- Planned files that the branch deletes or empties: ${result.deleted.length}`,
      `- Planned files that the branch does not change: ${result.untouched.length}`,
      `- Changed files that were not planned: ${result.unplanned.length}`,
      `- Changed files that were not read: ${result.unread.length + result.outside.length + result.hidden}`,
      "",
      posted
        ? "The whole result is in a comment on the task."
        : "To see the whole result, run `joan-agents verify` on the branch.",
    ].join("\n"),
  );
}
