// Posts a verification as a comment.
import { prepareWrites } from "../board/apply.js";
import type { Connection } from "../board/connection.js";
import { inspect, requireTask } from "../board/inspect.js";
import { profileOf } from "../runner/compose.js";
import { digest } from "../thread/fingerprint.js";
import { post } from "../workflow/change.js";
import { comparableResult, renderResult } from "./render-result.js";
import type { Result } from "./types.js";

/**
 * Posts a result, unless the newest check of this plan found the same. A model words each run differently, so only its
 * statuses are compared.
 */
export async function postResult(connection: Connection, result: Result, head: string): Promise<boolean> {
  const { task } = result;
  // A model may have taken minutes, in which another run can have posted.
  const { state } = await inspect(connection, await requireTask(connection, task.id));
  const key = digest(state.plan?.event.comment.id, comparableResult(result)).slice(0, 8);
  if (state.check?.key === key) return false;

  const footer = { kind: "check", to: key, checked: head.slice(0, 10) } as const;
  const write = post(state, renderResult(result), footer, await profileOf(connection));
  for (const send of await prepareWrites(connection, task.id, [write])) await send();
  return true;
}
