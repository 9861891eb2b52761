import type { CommentView } from "@joan-agents/core";
import type { TaskDetail } from "../api.js";
import { keyFor } from "../hooks/use-draft.js";
import { browserStore } from "../storage.js";

/**
 * When a person pauses a task, no comment is posted, so an earlier pause notice would look like the reason. A notice
 * is therefore ignored once this browser has seen the task resumed after it.
 */
function currentPause(task: TaskDetail, notice: CommentView): CommentView | undefined {
  const key = keyFor("resumed", task);
  if (task.state !== "paused") browserStore.set(key, notice.id);
  return browserStore.get(key) === notice.id ? undefined : notice;
}

/** The agents' newest comment, if it says why the task waits now. */
export function waitingReason(task: TaskDetail): CommentView | undefined {
  const { state, comments } = task;
  const last = comments.findLast(({ kind }) => kind !== "person" && kind !== "bot");
  if (last?.kind === "pause") return currentPause(task, last);
  if (last?.kind === "invalid") return state === "invalid" ? last : undefined;
  if (last?.kind === "questions") return state === "needs-answer" ? last : undefined;
  return last?.kind === "reply" && last === comments.at(-1) && state !== "paused" ? last : undefined;
}
