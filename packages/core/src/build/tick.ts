import { writeBlock } from "../board/block.js";
import type { Connection } from "../board/connection.js";
import { requireTask } from "../board/inspect.js";
import { InputError } from "../errors.js";
import { checklistOf, withTick } from "../plan/description-block.js";
import type { TickResult } from "./types.js";

export async function tick(connection: Connection, reference: string, subtask: string): Promise<TickResult> {
  const { board, access } = connection;
  const { id, key, description } = await requireTask(connection, reference);
  const items = checklistOf(description)?.items;
  if (!items) {
    throw new InputError(
      `${key} has no checklist to tick. It gets one when its plan is approved and handed over.`,
    );
  }
  const item = items.find((each) => each.id === subtask.trim().toUpperCase());
  if (!item) {
    const ids = items.map((each) => each.id).join(", ");
    throw new InputError(`${key} has no sub-task "${subtask}". Its sub-tasks are ${ids}.`);
  }
  // One attempt only: a later one would write back a description that may have been edited meanwhile.
  if (!item.ticked) await access.write(() => writeBlock(board, id, withTick(description, item)));
  const left = items.filter((each) => each !== item && !each.ticked).map((each) => each.id);
  return { id, subtask: item.id, changed: !item.ticked, left };
}
