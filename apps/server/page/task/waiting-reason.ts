import type { CommentView } from "@joan-agents/core";
import type { TaskDetail } from "../api.js";

/** The agents' newest comment, if it says why the task waits now. A check has its own place. */
export function waitingReason({ state, comments, pauseNotice }: TaskDetail): CommentView | undefined {
  const last = comments.findLast(({ agent }) => agent);
  if (state === "paused") return last?.id === pauseNotice ? last : undefined;
  if (last?.kind === "invalid") return state === "invalid" ? last : undefined;
  if (last?.kind === "questions") return state === "needs-answer" ? last : undefined;
  return last?.kind === "reply" && last === comments.at(-1) && !last.isCheck ? last : undefined;
}
