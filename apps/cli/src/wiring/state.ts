import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "./project.js";

/** Makes the folder for local files, which tells git to ignore it, and returns its path. */
export function ensureStateDirectory({ stateDirectory }: Pick<Project, "stateDirectory">): string {
  const ignoreFile = join(stateDirectory, ".gitignore");
  if (!existsSync(ignoreFile)) {
    mkdirSync(stateDirectory, { recursive: true });
    writeFileSync(ignoreFile, "*\n");
  }
  return stateDirectory;
}
