import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "@joan-agents/core";
import * as z from "zod";

const VERSION = 1;
const entrySchema = z.object({ v: z.number(), row: z.string().optional(), task: z.string().optional() });

/** Which task each row became, on a board that chooses its own ids. */
export interface ImportHistory {
  taskOf(rowId: string): string | undefined;
  record(rowId: string, taskId: string): void;
}

function parseEntry(line: string): z.infer<typeof entrySchema> | undefined {
  try {
    return entrySchema.parse(JSON.parse(line));
  } catch {
    // A torn line. Its task is still recognised by its text.
    return undefined;
  }
}

/** Keeps the history in a JSON Lines file, or without a path only in memory. */
export function openHistory(path?: string): ImportHistory {
  const text = path !== undefined && existsSync(path) ? readFileSync(path, "utf8") : "";
  const tasks = new Map<string, string>();
  for (const entry of text.split("\n").map(parseEntry)) {
    if (entry && entry.v > VERSION) {
      throw new InputError(`${path} was written by a newer joan-agents. Upgrade to import onto this board.`);
    }
    if (entry?.row !== undefined && entry.task !== undefined) tasks.set(entry.row, entry.task);
  }
  let gap = text === "" || text.endsWith("\n") ? "" : "\n";
  return {
    taskOf: (row) => tasks.get(row),
    record(row, task) {
      tasks.set(row, task);
      if (path === undefined) return;
      mkdirSync(dirname(path), { recursive: true });
      appendFileSync(path, `${gap}${JSON.stringify({ v: VERSION, row, task })}\n`);
      gap = "";
    },
  };
}
