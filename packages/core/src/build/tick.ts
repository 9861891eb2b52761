import { prepareWrites } from "../board/apply.js";
import type { Connection } from "../board/connection.js";
import { inspect, requireTask } from "../board/inspect.js";
import { withMachineLock } from "../board/machine-lock.js";
import { BoardError, InputError } from "../errors.js";
import { checklistOf, findItems } from "../plan/description-block.js";
import { isSentBack } from "../workflow/decide-plan.js";
import type { TaskState } from "../workflow/state.js";
import type { TickResult } from "./types.js";

const MAX_ATTEMPTS = 4;
/** Another machine that read the description before this tick has most likely saved its own by then. */
const READ_BACK_DELAY_MS = 300;

/** Whether the checklist is of a plan that was sent back. That lasts until its revision is handed over. */
function isChecklistOutdated(state: TaskState): boolean {
  const wasHandedOver = state.thread.events.some(({ type }) => type === "closing");
  return wasHandedOver && (state.milestone?.type !== "closing" || isSentBack(state));
}

/**
 * Ticks all the sub-tasks or none, and succeeds only after reading the ticks back. A local board saves them in a
 * transaction. For any other, a lock keeps this machine's ticks apart, and ticks that another machine overwrites are
 * made again.
 */
export async function tick(
  connection: Connection,
  reference: string,
  subtasks: string[],
): Promise<TickResult> {
  const { board, clock, signal } = connection;
  let task = await requireTask(connection, reference);
  const { id, key } = task;
  if (isChecklistOutdated((await inspect(connection, task)).state)) {
    throw new InputError(
      `The plan of ${key} was sent back, so its checklist may change. Tick it once the revision is approved and handed over.`,
    );
  }
  const writes = await prepareWrites(connection, id, [{ type: "tick", key, subtasks }]);
  async function save(): Promise<void> {
    for (const write of writes) await write();
  }

  for (let attempts = 0; ; attempts++) {
    const items = findItems(task, subtasks);
    const subtask = items.map((item) => item.id).join(", ");
    if (items.every(({ ticked }) => ticked)) {
      const left = (checklistOf(task.description)?.items ?? []).filter(({ ticked }) => !ticked);
      return { id, subtask, changed: attempts > 0, left: left.map((item) => item.id) };
    }
    if (attempts === MAX_ATTEMPTS)
      throw new BoardError(
        "unavailable",
        `The tick of ${subtask} on ${key} keeps being overwritten. Try again.`,
      );
    if (board.local && board.setBlock) await save();
    else {
      await withMachineLock(`${board.id} ${id}`, signal, save);
      // The delay varies, so that two machines that collided do not collide again.
      await clock.sleep(READ_BACK_DELAY_MS * (1 + attempts * Math.random()), signal);
    }
    task = await requireTask(connection, id);
  }
}
