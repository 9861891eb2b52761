// Posts a verification as a comment.
import { prepareWrites } from "../board/apply.js";
import type { Connection } from "../board/connection.js";
import { inspect, requireTask } from "../board/inspect.js";
import { profileOf } from "../runner/compose.js";
import { digest } from "../thread/fingerprint.js";
import type { Footer } from "../thread/footer.js";
import { newest } from "../thread/thread.js";
import { comment } from "../workflow/change.js";
import { comparableResult, renderResult } from "./render-result.js";
import type { Result } from "./types.js";

/**
 * Comments, unless the last check found the same or this commit has had this result. The comment is a `reply`, which
 * is no news and no record. A model words each run differently, so only its statuses count.
 */
export async function postResult(connection: Connection, result: Result, head: string): Promise<boolean> {
  const { task } = result;
  // A model may have taken minutes, in which another run can have posted.
  const { snapshot } = await inspect(connection, await requireTask(connection, task.id));
  const input = digest(newest(snapshot.thread, "plan")?.comment.id, comparableResult(result));
  const footer: Footer = {
    kind: "reply",
    id: digest(task.id, input, head),
    input,
    checked: head.slice(0, 10),
  };
  const checks = snapshot.thread.flatMap((entry) => (entry.footer?.checked ? entry.footer : []));
  if (checks.at(-1)?.input === input || checks.some(({ id }) => id === footer.id)) return false;

  const write = comment(snapshot, renderResult(result), footer, await profileOf(connection));
  for (const send of await prepareWrites(connection, task.id, [write])) await send();
  return true;
}
