import { randomUUID } from "node:crypto";
import { editConflict } from "../adapter/failures.js";
import type { Board } from "../contracts/board.js";
import { BoardError } from "../errors.js";
import { codeSpan, safeLine } from "../markdown/safe.js";
import { withoutBlock } from "../plan/description-block.js";
import { contentOf, fingerprint } from "../thread/fingerprint.js";
import { renderFooter } from "../thread/footer.js";

/** Applies `rewrite` to the description as it is now, and as safely as the board allows. */
export async function rewriteDescription(
  board: Board,
  id: string,
  rewrite: (current: string) => string,
): Promise<void> {
  if (board.setBlock) {
    const editors: string[] = [];
    await board.setBlock(id, rewrite, { onOverwrite: (editor) => editors.push(editor) });
    for (const editor of editors) await askToRestore(board, id, editor);
    return;
  }
  const task = await board.getTask(id);
  if (!task) throw new BoardError("not-found", `There is no task ${id}.`);
  const description = rewrite(task.description);
  if (description !== task.description) await board.editTask(id, { description });
}

/** On a tracker whose API cannot restore an overwritten edit, only a person can, so they must be told. */
async function askToRestore(board: Board, id: string, editor: string): Promise<void> {
  const key = fingerprint(randomUUID());
  const text =
    `${safeLine(codeSpan(editor))} edited the description at the same moment as the agents updated its checklist, so ` +
    "that edit may have been overwritten. Please check, and restore it from the description's history if it is missing.";
  const footer = renderFooter({ kind: "note", id: key }, board.hidesHtmlComments ?? false);
  await board.addComment(id, { body: `${text}\n\n${footer}`, idempotencyKey: key });
}

/** Saves a description in which the agents changed only their checklist. Throws if a person has edited the rest since. */
export function writeBlock(board: Board, id: string, description: string): Promise<void> {
  const peoplesText = (text: string): string => contentOf(withoutBlock(text), board.keepsMarkdown ?? false);
  return rewriteDescription(board, id, (current) => {
    if (peoplesText(current) === peoplesText(description)) return description;
    throw editConflict();
  });
}
