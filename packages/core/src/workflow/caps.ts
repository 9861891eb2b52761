import { after, newest, type Thread } from "../thread/thread.js";

/** Caps count from the newest pause notice, so that resuming a task grants a fresh try. */
function sincePause(thread: Thread): Thread {
  return after(thread, newest(thread, "pause"));
}

export function clarificationRounds(thread: Thread): number {
  return sincePause(thread).filter(({ kind }) => kind === "questions" || kind === "invalid").length;
}

/** The plans since the task was last handed over: the first, then its revisions. */
export function plansOf(thread: Thread): Thread {
  return after(thread, newest(thread, "closing")).filter(({ kind }) => kind === "plan");
}

export function planRevisions(thread: Thread): number {
  const revisions = new Set(plansOf(thread).slice(1));
  return sincePause(thread).filter((entry) => revisions.has(entry)).length;
}

/** What a task's spend is counted under. */
export function budgetAccount(taskId: string, thread: Thread): string {
  const pause = newest(thread, "pause");
  return pause ? `${taskId}@${pause.comment.id}` : taskId;
}
