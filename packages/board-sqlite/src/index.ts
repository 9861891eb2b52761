import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type BoardDefinition, defineBoard } from "@joan-agents/core";
import * as z from "zod";
import { sqliteBoard } from "./board.js";

export { type SqliteBoardOptions, sqliteBoard } from "./board.js";

/** SQLite takes an empty file for a new database, so only the agents' journal can show that it once held tasks. */
function wasEmptied(path: string, stateDirectory: string): boolean {
  try {
    return (
      statSync(path).size === 0 &&
      readFileSync(join(stateDirectory, "journal.jsonl")).includes('"type":"step"')
    );
  } catch {
    // Either file may be missing, and opening the board explains any other failure.
    return false;
  }
}

/** The local board, for `"board": { "type": "sqlite" }`. A relative `path` starts at the config's folder. */
const definition: BoardDefinition<{ path?: string }> = defineBoard({
  apiVersion: 1,
  about: {
    label: "A local board",
    hint: "one file in this folder; needs no account",
    name: () => "the local board",
    local: true,
  },
  options: z.object({ path: z.string().min(1).optional() }),
  create(options, { directory, stateDirectory, columns, warn }) {
    const path =
      options.path === undefined ? join(stateDirectory, "board.db") : resolve(directory, options.path);
    if (wasEmptied(path, stateDirectory)) {
      warn(
        `${path} is empty (0 bytes), but the journal shows that the agents have worked on tasks. ` +
          "A new board is started in it. To get the tasks back, restore the file from a backup.",
      );
    }
    return sqliteBoard({ path, columns: [columns.todo, columns.analyse, columns.development] });
  },
});

export default definition;
