import { createHash } from "node:crypto";
import type { Board } from "@joan-agents/core";
import type { Project } from "./project.js";

/** Tells this board from all others, in a form that can be part of a file's name. */
export function boardKey({ config, directory }: Project, board: Board): string {
  const identity = board.id === undefined ? [directory, config.board] : [board.id, config.board.apiUrl];
  return createHash("sha256").update(JSON.stringify(identity)).digest("hex").slice(0, 16);
}
