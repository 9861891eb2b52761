import type { Board } from "../contracts/board.js";
import { BoardError } from "../errors.js";
import { parseBlocks } from "../markdown/tree.js";
import { withoutBlock } from "../plan/description-block.js";
import { essence } from "../thread/fingerprint.js";

const peoplesText = (description: string): string => essence(parseBlocks(withoutBlock(description)));

/** The agents' one way to write a description, which differs from the stored one only in their block. */
export function writeBlock(board: Board, id: string, description: string): Promise<void> {
  if (!board.setBlock) return board.editTask(id, { description });
  return board.setBlock(id, (current) => {
    if (peoplesText(current) === peoplesText(description)) return description;
    throw new BoardError("unavailable", "Someone edited the description just now, so it was left as it is.");
  });
}
