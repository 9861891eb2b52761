import type { CommentView } from "@joan-agents/core";
import type { TaskDetail } from "../api.js";
import { keyFor } from "../hooks/use-draft.js";
import { browserStore } from "../storage.js";

/**
 * A person's pause is only a tag, so the thread cannot tell it from the agents' pause before it. A notice is known
 * to be old once this browser has seen the task go on after it.
 */
function currentPause(task: TaskDetail, notice: CommentView): CommentView | undefined {
  const key = keyFor("resumed", task);
  if (task.state !== "paused") browserStore.set(key, notice.id);
  return browserStore.get(key) === notice.id ? undefined : notice;
}

/** The agents' newest comment, if it says why the task waits now. */
export function lastWord(task: TaskDetail): CommentView | undefined {
  const { state, comments } = task;
  const last = comments.findLast(({ kind }) => kind !== "person" && kind !== "bot");
  if (last?.kind === "pause") return currentPause(task, last);
  if (last?.kind === "invalid") return state === "invalid" ? last : undefined;
  if (last?.kind === "questions") return state === "needs-answer" ? last : undefined;
  return last?.kind === "reply" && last === comments.at(-1) && state !== "paused" ? last : undefined;
}
