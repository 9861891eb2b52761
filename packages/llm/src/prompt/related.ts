import type { RelatedTask, Relation } from "@joan-agents/core";
import { asData } from "./data.js";
import { estimateTokens } from "./tokens.js";

const LABELS: Record<Relation, string> = {
  parent: "the parent of this task",
  blocker: "a task that blocks this one",
  mentioned: "a task that this one mentions",
  child: "a part of this task",
  similar: "a task with similar words, which may be unrelated",
};
/** What a block's tags, label, key and title take. */
const FRAME_TOKENS = 120;

function commentsOf({ comments = [], commentsLeftOut }: RelatedTask): string[] {
  return [
    ...(commentsLeftOut ? [`[${commentsLeftOut} earlier comments by the team were left out.]`] : []),
    ...comments.map(({ author, text }) => `${author}, of the team, commented:\n${text}`),
  ];
}

function textOf(task: RelatedTask): string {
  const { key, title, closed, older, column, tags, description, criteria } = task;
  const state = closed ? ["closed"] : ["open", column, ...tags];
  if (older) state.push("older than this task");
  const agreed = criteria.length > 0 && `Agreed criteria:\n${criteria.map((text) => `- ${text}`).join("\n")}`;
  return [`${key}: ${title}\nState: ${state.join(", ")}`, description, agreed, ...commentsOf(task)]
    .filter(Boolean)
    .join("\n\n");
}

/** Related tasks as `asData` blocks within `maxTokens`. The closest come first, and the rest are counted. */
export function renderRelated(related: RelatedTask[], maxTokens: number): string[] {
  const blocks: string[] = [];
  let room = maxTokens;
  for (const task of related) {
    if (room < 2 * FRAME_TOKENS) break;
    const block = asData(LABELS[task.relation], textOf(task), { maxTokens: room - FRAME_TOKENS });
    blocks.push(block);
    room -= estimateTokens(block);
  }
  const leftOut = related.length - blocks.length;
  const parts = leftOut > 0 ? [...blocks, `[${leftOut} related tasks were left out.]`] : blocks;
  return parts.length > 0 ? ["## Other tasks on the board, as context", ...parts] : [];
}
