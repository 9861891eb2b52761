// Keeps advice to close a duplicate from losing a request altogether.
import { LRUCache } from "lru-cache";
import type { Connection } from "../board/connection.js";
import { inspect } from "../board/inspect.js";
import { normalKey } from "../board/open-tasks.js";
import type { Board } from "../contracts/board.js";
import type { Task } from "../contracts/task.js";
import type { Recommendation } from "../contracts/verdict.js";
import { readRecommendation } from "../workflow/recommendation-comment.js";
import { readLinked } from "./links.js";

/** Two tasks can be judged at once, so advice counts from when it is checked. By this time it has been posted. */
const UNPOSTED_MS = 10 * 60_000;
const MAX_CHAIN = 10;

/** For each board and task: the keys of the tasks that its unposted advice would keep. */
const unposted = new WeakMap<Board, LRUCache<string, string[]>>();

/** The tasks in whose favour this one is to be closed, or was. */
async function keptInsteadOf(connection: Connection, task: Task): Promise<string[]> {
  const { milestone } = (await inspect(connection, task)).state;
  const advice = milestone?.type === "questions" ? readRecommendation(milestone) : undefined;
  return advice?.kind === "duplicate" ? advice.tasks : [];
}

/**
 * Notes the advice to close `own` in favour of `keys`. If one of those, or a task that it defers to, is itself to be
 * closed in favour of `own`, it notes nothing and returns that task's key.
 */
export async function claimDuplicate(
  connection: Connection,
  own: Pick<Task, "key">,
  keys: string[],
): Promise<string | undefined> {
  const claims = unposted.get(connection.board) ?? new LRUCache({ max: 1000, ttl: UNPOSTED_MS });
  unposted.set(connection.board, claims);
  const kept = new Map(keys.map((key) => [key, [] as string[]]));
  for (const key of kept.keys()) {
    const task = kept.size <= keys.length + MAX_CHAIN ? await readLinked(connection, key) : undefined;
    const others = [...(task ? await keptInsteadOf(connection, task) : []), ...(claims.get(key) ?? [])];
    kept.set(key, others);
    for (const other of others) if (other !== own.key && !kept.has(other)) kept.set(other, []);
  }
  // Nothing is awaited from here on, so only one of two tasks that are judged together gets through.
  const [circular] =
    [...kept].find(([key, others]) =>
      [...others, ...(claims.get(key) ?? [])].some((other) => normalKey(other) === normalKey(own.key)),
    ) ?? [];
  if (!circular) claims.set(own.key, keys);
  return circular;
}

/** The same advice, saying which of its tasks are closed. A bug that has come back must not be closed as known. */
export async function withClosedNoted(
  connection: Connection,
  advice: Recommendation,
): Promise<Recommendation> {
  if (advice.kind !== "duplicate") return advice;
  const closed: string[] = [];
  for (const key of advice.tasks) if ((await readLinked(connection, key))?.closed) closed.push(key);
  if (closed.length === 0) return advice;
  const note = `${closed.join(", ")} ${closed.length > 1 ? "are" : "is"} closed. If the problem has come back or was never solved, keep this task open and say so.`;
  return { ...advice, reason: `${advice.reason} ${note}` };
}
