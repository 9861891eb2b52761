import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "@joan-agents/core";
import * as z from "zod";

const VERSION = 1;
const entrySchema = z.object({
  v: z.number(),
  row: z.string().optional(),
  task: z.string().optional(),
  idempotencyKey: z.string().optional(),
  needsLinks: z.boolean().optional(),
});

/** How far the import of one row got. */
interface Progress {
  /** Set from just before the task is created until it is known to exist. */
  idempotencyKey?: string;
  /** The id of the task that the row became. */
  task?: string;
  /** The tracker's own links have not all been made yet. */
  needsLinks?: boolean;
}

/** What became of each row, on a board that chooses its own ids. */
export interface ImportHistory {
  get(rowId: string): Progress;
  set(rowId: string, progress: Progress): void;
}

function parseEntry(line: string): z.infer<typeof entrySchema> | undefined {
  try {
    return entrySchema.parse(JSON.parse(line));
  } catch {
    // A crash left this line half written. Its task is still recognised by its text.
    return undefined;
  }
}

/** Keeps the history in a JSON Lines file, in which a row's last line counts. Without a path, it is kept in memory. */
export function openHistory(path?: string): ImportHistory {
  const text = path !== undefined && existsSync(path) ? readFileSync(path, "utf8") : "";
  const rows = new Map<string, Progress>();
  for (const entry of text.split("\n").map(parseEntry)) {
    if (entry && entry.v > VERSION) {
      throw new InputError(`${path} was written by a newer joan-agents. Upgrade to import onto this board.`);
    }
    if (entry?.row !== undefined) rows.set(entry.row, entry);
  }
  let gap = text === "" || text.endsWith("\n") ? "" : "\n";
  return {
    get: (row) => rows.get(row) ?? {},
    set(row, progress) {
      rows.set(row, progress);
      if (path === undefined) return;
      mkdirSync(dirname(path), { recursive: true });
      appendFileSync(path, `${gap}${JSON.stringify({ v: VERSION, row, ...progress })}\n`);
      gap = "";
    },
  };
}
