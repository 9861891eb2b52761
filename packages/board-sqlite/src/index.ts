import { join, resolve } from "node:path";
import { type BoardDefinition, defineBoard } from "@joan-agents/core";
import * as z from "zod";
import { sqliteBoard } from "./board.js";

export { type SqliteBoardOptions, sqliteBoard } from "./board.js";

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
  create: ({ path }, { directory, stateDirectory, columns }) =>
    sqliteBoard({
      path: path === undefined ? join(stateDirectory, "board.db") : resolve(directory, path),
      columns: [columns.todo, columns.analyse, columns.development],
    }),
});

export default definition;
