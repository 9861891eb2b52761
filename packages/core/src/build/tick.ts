import { rewriteDescription } from "../board/block.js";
import type { Connection } from "../board/connection.js";
import { requireTask } from "../board/inspect.js";
import { withMachineLock } from "../board/machine-lock.js";
import type { Task } from "../contracts/task.js";
import { BoardError, InputError } from "../errors.js";
import { type ChecklistItem, checklistOf, withTick } from "../plan/description-block.js";
import type { TickResult } from "./types.js";

const MAX_ATTEMPTS = 4;
/** Another machine that read the description before this tick has most likely saved its own by then. */
const READ_BACK_DELAY_MS = 300;

function findSubtask(
  { key, description }: Pick<Task, "key" | "description">,
  subtask: string,
): { item: ChecklistItem; items: ChecklistItem[] } {
  const items = checklistOf(description)?.items;
  if (!items) {
    throw new InputError(
      `${key} has no checklist to tick. It gets one when its plan is approved and handed over.`,
    );
  }
  const item = items.find((each) => each.id === subtask.trim().toUpperCase());
  if (item) return { item, items };
  const ids = items.map((each) => each.id).join(", ");
  throw new InputError(`${key} has no sub-task "${subtask}". Its sub-tasks are ${ids}.`);
}

/**
 * Ticks one sub-task, and succeeds only after reading the tick back. A local board saves it in a transaction. For any
 * other, a lock keeps this machine's ticks apart, and a tick that another machine overwrites is made again.
 */
export async function tick(connection: Connection, reference: string, subtask: string): Promise<TickResult> {
  const { board, access, clock, signal } = connection;
  let task = await requireTask(connection, reference);
  const { id, key } = task;
  const isAtomic = board.local && board.setBlock;

  const save = (): Promise<void> =>
    access.writeUntilDone(() =>
      rewriteDescription(board, id, (description) => {
        const { item } = findSubtask({ key, description }, subtask);
        return item.ticked ? description : withTick(description, item);
      }),
    );

  for (let attempts = 0; ; attempts++) {
    const { item, items } = findSubtask(task, subtask);
    if (item.ticked) {
      const left = items.filter(({ ticked }) => !ticked).map((each) => each.id);
      return { id, subtask: item.id, changed: attempts > 0, left };
    }
    if (attempts === MAX_ATTEMPTS) {
      throw new BoardError(
        "unavailable",
        `The tick of ${item.id} on ${key} keeps being overwritten. Try again.`,
      );
    }
    if (isAtomic) await save();
    else {
      await withMachineLock(`${board.id} ${id}`, signal, save);
      // The delay varies, so that two machines that collided do not collide again.
      await clock.sleep(READ_BACK_DELAY_MS * (1 + attempts * Math.random()), signal);
    }
    task = await requireTask(connection, id);
  }
}
