import { join, resolve } from "node:path";
import { type Codebase, openCodebase } from "@joan-agents/codebase";
import type { Context } from "../context.js";
import { plural } from "../output/text.js";
import type { Project } from "./project.js";
import { ensureStateDirectory } from "./state.js";

/** The index is only a cache, so where it cannot be kept with the project it goes to the user's cache. */
function indexDirectory(project: Project): string | undefined {
  try {
    return project.configPath && join(ensureStateDirectory(project), "index");
  } catch {
    return undefined;
  }
}

/** The repository that the config names, with its index among the project's local files. */
export async function openProjectCodebase(
  project: Project,
  warn?: (message: string) => void,
): Promise<Codebase> {
  const { root, ...options } = project.config.codebase;
  const cacheDirectory = indexDirectory(project);
  return openCodebase({ ...options, root: resolve(project.directory, root), warn, cacheDirectory });
}

/** Opens the files as they are, and warns when the upstream, as it was last fetched, has newer ones. */
export async function openCheckout({ out }: Context, project: Project): Promise<Codebase> {
  const codebase = await openProjectCodebase(project, out.warn);
  // When git refuses the repository, the command that needs git reports it.
  const upstream = await codebase.upstream?.().catch(() => undefined);
  if (upstream?.behind) {
    out.warn(
      `The checkout is ${plural(upstream.behind, "commit")} behind ${upstream.name}, so its code may be out of date. ` +
        `Run \`git pull\` in ${codebase.root}.`,
    );
  }
  return codebase;
}
