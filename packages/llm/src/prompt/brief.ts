import type { Brief, BriefComment } from "@joan-agents/core";
import { renderAttachments } from "./attachments.js";
import { asData } from "./data.js";
import { renderRelated } from "./related.js";
import { estimateTokens, fairShare } from "./tokens.js";

const MIN_TOKENS = 1000;
const TITLE_TOKENS = 200;
/** What a block's tags and label take. */
const FRAME_TOKENS = 50;
/** A comment that is cut shorter than this says too little to be worth its frame. */
const MIN_COMMENT_TOKENS = 200;

/**
 * A task and its thread as `asData` blocks, within `maxTokens` (at least 1,000). When they do not fit, the longest
 * texts are shortened first and then the oldest comments dropped, and each omission is stated in its place.
 * Attached files and related tasks follow, each in at most a third of the room.
 */
export function renderBrief(brief: Brief, maxTokens: number): string {
  const files = renderAttachments(brief.attachments ?? [], maxTokens / 3);
  const spare = maxTokens - MIN_TOKENS - estimateTokens(files.join("\n\n"));
  const related = renderRelated(brief.related ?? [], Math.min(maxTokens / 3, spare));
  const rest = [...files, ...related];
  return [renderTask(brief, maxTokens - estimateTokens(rest.join("\n\n"))), ...rest].join("\n\n");
}

function renderTask({ task, thread }: Brief, maxTokens: number): string {
  const facts = [`Key: ${task.key}`, ...(task.reporter ? [`Reporter: ${task.reporter}`] : [])];
  const title = [
    asData("task key and reporter", facts.join("\n"), { maxTokens: TITLE_TOKENS }),
    asData("task title", task.title, { maxTokens: TITLE_TOKENS }),
  ].join("\n\n");
  const room = maxTokens - estimateTokens(title) - 2 * FRAME_TOKENS;
  const threadTokens = sum(thread.map((comment) => estimateTokens(textOf(comment)) + FRAME_TOKENS));
  const description = asData("task description", task.description, {
    maxTokens: Math.max(room / 2, room - threadTokens),
  });
  const comments = renderThread(thread, room + FRAME_TOKENS - estimateTokens(description));
  return [title, description, ...comments].join("\n\n");
}

function renderThread(thread: BriefComment[], room: number): string[] {
  if (thread.length === 0) return ["[The task has no comments.]"];
  const sizes = thread.map((comment) => estimateTokens(textOf(comment)));
  let first = thread.length;
  for (let left = room; first > 0; first--) {
    left -= Math.min(sizes[first - 1] ?? 0, MIN_COMMENT_TOKENS) + FRAME_TOKENS;
    if (left < 0) break;
  }
  const kept = thread.slice(first);
  const maxTokens = fairShare(sizes.slice(first), room - kept.length * FRAME_TOKENS);
  const blocks = kept.map((comment, index) =>
    asData(`comment ${first + index + 1}, ${origin(comment)}`, textOf(comment), { maxTokens }),
  );
  return first > 0
    ? [`[The ${first} oldest of ${thread.length} comments were left out.]`, ...blocks]
    : blocks;
}

// A person chooses their own name, so it goes inside the block. The label holds only what code knows.
function textOf({ kind, author, text }: BriefComment): string {
  return kind === "person" ? `${author} wrote:\n${text}` : text;
}

function origin({ kind, trusted }: BriefComment): string {
  if (kind !== "person") return `by an agent (${kind})`;
  return trusted ? "by a person" : "by a person outside the team";
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
