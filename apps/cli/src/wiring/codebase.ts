import { join, resolve } from "node:path";
import { type Codebase, openCodebase } from "@joan-agents/codebase";
import type { Project } from "./project.js";
import { ensureStateDirectory } from "./state.js";

/** As much of a project as it takes to open its code. */
export type CodeSettings = Omit<Project, "config"> & { config: Pick<Project["config"], "codebase"> };

/** The index is only a cache, so where it cannot be kept with the project it goes to the user's cache. */
export function indexDirectory(project: CodeSettings): string | undefined {
  try {
    return project.configPath && join(ensureStateDirectory(project), "index");
  } catch {
    return undefined;
  }
}

/** The repository that the config names, with its index among the project's local files. */
export async function openProjectCodebase(project: CodeSettings): Promise<Codebase> {
  const { root, exclude } = project.config.codebase;
  const cacheDirectory = indexDirectory(project);
  return openCodebase({ root: resolve(project.directory, root), exclude, cacheDirectory });
}
