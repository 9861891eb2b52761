import { editConflict } from "../adapter/failures.js";
import type { Board } from "../contracts/board.js";
import { BoardError } from "../errors.js";
import { withoutBlock } from "../plan/description-block.js";
import { contentOf } from "../thread/fingerprint.js";

/** Applies `rewrite` to the description as it is now, and as safely as the board allows. */
export async function rewriteDescription(
  board: Board,
  id: string,
  rewrite: (current: string) => string,
): Promise<void> {
  if (board.setBlock) return board.setBlock(id, rewrite);
  const task = await board.getTask(id);
  if (!task) throw new BoardError("not-found", `There is no task ${id}.`);
  const description = rewrite(task.description);
  if (description !== task.description) await board.editTask(id, { description });
}

/** Saves a description in which the agents changed only their checklist. Throws if a person has edited the rest since. */
export function writeBlock(board: Board, id: string, description: string): Promise<void> {
  const peoplesText = (text: string): string => contentOf(withoutBlock(text), board.keepsMarkdown ?? false);
  return rewriteDescription(board, id, (current) => {
    if (peoplesText(current) === peoplesText(description)) return description;
    throw editConflict();
  });
}
