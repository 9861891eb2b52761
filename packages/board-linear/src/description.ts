import type { Board } from "@joan-agents/core";
import type { Client } from "./client.js";
import { readDescription, updateDescription } from "./operations.js";
import type { HistoryNode } from "./replies.js";

/**
 * Linear has no conditional edit, and its history holds no earlier text. So the description is read just before it
 * is written, and the history then shows whether someone edited it between the two requests.
 */
export function descriptionWriter(client: Client): NonNullable<Board["setBlock"]> {
  return async (id, rewrite, options) => {
    const { issue } = await client.send(readDescription, { id }, options);
    const original = issue.description ?? "";
    const input = { description: rewrite(original) };
    if (input.description === original) return;
    const { issueUpdate } = await client.send(updateDescription, { id, input }, options);
    const editor = newEditor(issue.history.nodes, issueUpdate.issue.history.nodes);
    if (editor) options?.onOverwrite?.(editor);
  };
}

/** The name of someone else who edited the description between two reads of the history. */
function newEditor(before: HistoryNode[], after: HistoryNode[]): string | undefined {
  for (const entry of after) {
    const earlier = before.find(({ id }) => id === entry.id);
    const editors = entry.descriptionUpdatedBy ?? [];
    if (earlier?.updatedAt === entry.updatedAt) continue;
    // Linear may add our edit to a recent entry. Those whom that entry already named have not edited again.
    const known = editors.some(({ isMe }) => isMe) ? (earlier?.descriptionUpdatedBy ?? []) : [];
    const editor = editors.find(({ id, isMe }) => !isMe && !known.some((each) => each.id === id));
    if (editor) return editor.name;
  }
  return undefined;
}
