import { createHash } from "node:crypto";
import type { Board } from "@joan-agents/core";
import type { Project } from "./project.js";

const hashOf = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);

/** Tells this board from all others, in a form that can be part of a file's name. */
export function boardKey({ config, directory }: Project, board: Board): string {
  const identity = board.id === undefined ? [directory, config.board] : [board.id, config.board.apiUrl];
  return hashOf(identity);
}

/** Tells apart the configs that share a board, by their `onlyTag`. A config for the whole board has none. */
export function tagKey({ config }: Project): string | undefined {
  const { onlyTag } = config.workflow;
  return onlyTag ? hashOf(onlyTag.trim().toLowerCase()) : undefined;
}
