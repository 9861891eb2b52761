import type { Board, Ledger } from "@joan-agents/core";
import type { Context } from "../context.js";
import type { Project } from "./project.js";
import { openQueue } from "./queue.js";
import { openProjectJournal } from "./runner.js";

/** Opens the record of spend. Workers count theirs on the queue that they share. */
export async function withLedger<T>(
  context: Context,
  project: Project,
  board: Board,
  use: (ledger: Ledger) => Promise<T>,
): Promise<T> {
  const queue = await openQueue(context, project, board);
  try {
    return await use(queue?.ledger ?? openProjectJournal(project));
  } finally {
    await queue?.close();
  }
}
