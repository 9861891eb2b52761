import { join, resolve } from "node:path";
import { type Codebase, openCodebase } from "@joan-agents/codebase";
import type { Project } from "./project.js";
import { ensureStateDirectory } from "./state.js";

/** The repository that the config names, with its index among the project's local files. */
export async function openProjectCodebase(project: Project): Promise<Codebase> {
  const { root, exclude } = project.config.codebase;
  const cacheDirectory = project.configPath ? join(ensureStateDirectory(project), "index") : undefined;
  return openCodebase({ root: resolve(project.directory, root), exclude, cacheDirectory });
}
