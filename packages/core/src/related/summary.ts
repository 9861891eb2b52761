import { LRUCache } from "lru-cache";
import type { Connection } from "../board/connection.js";
import { stateOnBoard } from "../board/inspect.js";
import type { RelatedTask } from "../contracts/related.js";
import type { Comment, Task } from "../contracts/task.js";
import { maskSecrets } from "../secrets.js";
import { digest } from "../thread/fingerprint.js";
import { currentCriteria } from "../workflow/criteria.js";
import { positionOf } from "../workflow/position.js";
import { requirementsIn } from "../workflow/requirements.js";

type Summary = Pick<RelatedTask, "description" | "criteria">;

/** Only the start is parsed, so that one huge task cannot slow every brief that it is like. */
const PARSED_LENGTH = 16_000;
const CUT = "[…]";

/** By a digest of all that they are made from. One task is related to many, and parsing is most of a summary's cost. */
const summaries = new LRUCache<string, Summary>({ max: 500 });

/** Whole criteria take up to two thirds of `length`, and the description the rest. */
function shorten({ description, criteria: agreed }: Summary, length: number): Summary {
  const kept = agreed.filter((_, at) => agreed.slice(0, at + 1).join("").length <= (length * 2) / 3);
  const room = length - kept.join("").length;
  return {
    description:
      description.length > room
        ? `${description.slice(0, room).replace(/\p{Cs}$/u, "")} ${CUT}`
        : description,
    criteria: kept.length < agreed.length ? [...kept, CUT] : kept,
  };
}

function summarise(connection: Connection, task: Task, comments: Comment[] | undefined): Summary {
  const state = comments && stateOnBoard(connection, { task, comments });
  const criteria = state && !state.thread.oversized ? currentCriteria(state).criteria : [];
  const written = requirementsIn(task.description.slice(0, PARSED_LENGTH));
  // Masked before it is shortened, since a secret that is cut in two is no longer recognised.
  return { description: maskSecrets(written), criteria: criteria.map(({ text }) => text) };
}

/** A task's description and agreed criteria, in about `length` characters. The thread is read only once it is Ready. */
export async function summaryOf(connection: Connection, task: Task, length: number): Promise<Summary> {
  const { board, access, workflow } = connection;
  const { has } = positionOf(task, workflow);
  const comments =
    has("ready") || has("planPendingApproval") || has("planned")
      ? (task.comments ?? (await access.read((options) => board.listComments(task.id, options))))
      : undefined;
  const key = digest(task.title, task.description, JSON.stringify(comments), `${length}`);
  const summary = summaries.get(key) ?? shorten(summarise(connection, task, comments), length);
  summaries.set(key, summary);
  return summary;
}
