import type { AgentRole } from "../contracts/agent.js";
import { type BoardProfile, type Change, commentRoom, markOfLastComment, post } from "./change.js";
import { pauseComment } from "./comments.js";
import { tagOn, tagsOff } from "./placement.js";
import { PAUSE_REASONS } from "./reasons.js";
import type { TaskState } from "./state.js";

/** The tag goes on first: a crash in between loses the explanation, but never runs up a bill. */
export function pauseChange(
  state: TaskState,
  from: AgentRole,
  reason: string,
  profile: BoardProfile,
): Change {
  const text = pauseComment(reason, state.workflow, commentRoom(profile));
  const comment = post(state, text, { kind: "pause", to: markOfLastComment(state), from }, profile);
  return { outcome: "paused", writes: [...tagOn(state, "paused"), comment], reason };
}

/** The pause after a write that the board keeps refusing. A hand-over that could not move the task is taken back. */
export function refusedChange(
  state: TaskState,
  from: AgentRole,
  message: string,
  profile: BoardProfile,
): Change {
  const pause = pauseChange(state, from, PAUSE_REASONS.writeRefused(message), profile);
  if (state.column !== "analyse" || !state.has("planned")) return pause;
  const undo = [...tagOn(state, "planPendingApproval"), ...tagsOff(state, ["planned"])];
  // These follow the tag that pauses, which must land even if they are refused too.
  return { ...pause, writes: pause.writes.toSpliced(-1, 0, ...undo) };
}
