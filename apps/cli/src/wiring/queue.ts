import type { Board, Cooldown, Dispatcher, Ledger } from "@joan-agents/core";
import type { Context } from "../context.js";
import type { Project } from "./project.js";

/** What processes on several machines share. */
export interface Queue {
  dispatcher: Dispatcher;
  cooldown: Cooldown;
  ledger: Ledger;
  close(): Promise<void>;
}

/** The shared queue, when `REDIS_URL` or the config's `queue` key asks for one. */
export async function openQueue(
  _context: Context,
  _project: Project,
  _board: Board,
): Promise<Queue | undefined> {
  return undefined;
}
