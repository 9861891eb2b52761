// The tracker: a folder with one JSON file for each task, and one for the names of the columns and tags.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BoardError } from "@joan-agents/core";

/** Every failure must be a BoardError, so that the agents know whether to try again. */
function attempt(action) {
  try {
    return action();
  } catch (cause) {
    throw new BoardError("unavailable", `The board's folder cannot be used: ${cause.message}`, { cause });
  }
}

export function openTracker(folder) {
  attempt(() => mkdirSync(folder, { recursive: true }));
  // An id comes from outside, so it is escaped before it becomes part of a path.
  const pathOf = (name) => join(folder, `${encodeURIComponent(name)}.json`);
  const read = (name) => JSON.parse(readFileSync(pathOf(name), "utf8"));

  return {
    load: (name) => attempt(() => (existsSync(pathOf(name)) ? read(name) : undefined)),
    save: (name, data) => attempt(() => writeFileSync(pathOf(name), JSON.stringify(data, null, 2))),
    taskIds: () =>
      attempt(() => readdirSync(folder)).flatMap((file) => /^task-(\d+)\./.exec(file)?.[1] ?? []),
  };
}
