import { LRUCache } from "lru-cache";
import type { Connection } from "../board/connection.js";
import { stateOnBoard } from "../board/inspect.js";
import type { RelatedTask } from "../contracts/related.js";
import type { Task } from "../contracts/task.js";
import { unlessRefused } from "../errors.js";
import { maskSecrets } from "../secrets.js";
import { counts } from "../thread/events.js";
import { digest } from "../thread/fingerprint.js";
import { currentCriteria } from "../workflow/criteria.js";
import { positionOf } from "../workflow/position.js";
import { requirementsIn } from "../workflow/requirements.js";
import type { TaskState } from "../workflow/state.js";

type Summary = Pick<RelatedTask, "description" | "criteria" | "comments" | "commentsLeftOut">;

/** Only the start is parsed, so that one huge task cannot slow every brief that it is like. */
const PARSED_LENGTH = 16_000;
const CUT = "[…]";
/** One long comment must not push out all earlier ones, and a very short piece of one says nothing. */
const [MIN_COMMENT_LENGTH, MAX_COMMENT_LENGTH] = [100, 1500];

/** These are keyed by a digest of all that they are made from. One task is related to many, and parsing is most of a summary's cost. */
const summaries = new LRUCache<string, Summary>({ max: 500 });

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/\p{Cs}$/u, "")} ${CUT}` : text;
}

/** Whole criteria take up to two thirds of `length`, and the description the rest. */
function shorten(description: string, agreed: string[], length: number): Summary {
  const kept = agreed.filter((_, at) => agreed.slice(0, at + 1).join("").length <= (length * 2) / 3);
  return {
    description: cut(description, length - kept.join("").length),
    criteria: kept.length < agreed.length ? [...kept, CUT] : kept,
  };
}

/** The team's newest comments that fit into `length` characters. */
function teamComments({ thread }: TaskState, length: number): Partial<Summary> {
  const all = thread.events.filter(counts).filter(({ role }) => role === "team");
  const comments: Summary["comments"] = [];
  let room = length;
  for (const { comment, text } of all.toReversed()) {
    if (room < MIN_COMMENT_LENGTH) break;
    const shortened = cut(maskSecrets(text), Math.min(room, MAX_COMMENT_LENGTH));
    comments.unshift({ author: comment.author.name, text: shortened });
    room -= shortened.length;
  }
  const commentsLeftOut = all.length - comments.length;
  return { ...(comments.length > 0 && { comments }), ...(commentsLeftOut > 0 && { commentsLeftOut }) };
}

/**
 * A task's description and agreed criteria in about `length.text` characters, and the team's comments in about
 * `length.comments`. The thread is read only if comments are wanted or the task has been judged Ready.
 */
export async function summaryOf(
  connection: Connection,
  task: Task,
  length: { text: number; comments?: number },
): Promise<Summary> {
  const { board, access, workflow } = connection;
  const { has } = positionOf(task, workflow);
  const isAgreed = has("ready") || has("planPendingApproval") || has("planned");
  const comments =
    isAgreed || length.comments !== undefined
      ? (task.comments ??
        (await unlessRefused(access.read((options) => board.listComments(task.id, options)))))
      : undefined;
  const key = digest(task.title, task.description, JSON.stringify([comments, length, isAgreed]));
  const known = summaries.get(key);
  if (known) return known;

  const state = comments && stateOnBoard(connection, { task, comments });
  const criteria = isAgreed && state && !state.thread.oversized ? currentCriteria(state).criteria : [];
  // Masking comes first, since a secret that is cut in two is no longer recognised.
  const description = maskSecrets(requirementsIn(task.description.slice(0, PARSED_LENGTH)));
  const summary = {
    ...shorten(
      description,
      criteria.map(({ text }) => text),
      length.text,
    ),
    ...(state && length.comments !== undefined && teamComments(state, length.comments)),
  };
  summaries.set(key, summary);
  return summary;
}
