// Where git keeps a checkout's data, found without running git. This is an entry of its own, because every command
// of the CLI needs it, and few need the rest of the package.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/** A working tree of a git repository. */
export interface Checkout {
  /** The folder that has the `.git`. */
  top: string;
  /** The git folder that all worktrees of the repository share. */
  gitFolder: string;
  /** Whether it was made by `git worktree add`. */
  isLinked: boolean;
  /** The top of the main worktree. A bare repository has none. */
  mainTop: string | undefined;
}

function pointerIn(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8").trim();
  } catch {
    return undefined;
  }
}

/** The checkout that an absolute path lies in, if any. */
export function checkoutOf(folder: string): Checkout | undefined {
  const dotGit = join(folder, ".git");
  if (!existsSync(dotGit)) return dirname(folder) === folder ? undefined : checkoutOf(dirname(folder));

  // In a linked worktree or a submodule, `.git` is a file that points to the real folder.
  const own = resolve(folder, /^gitdir: (.+)/.exec(pointerIn(dotGit) ?? "")?.[1] ?? ".git");
  const isLinked = own !== dotGit && basename(dirname(own)) === "worktrees";
  if (!isLinked) return { top: folder, gitFolder: own, isLinked, mainTop: folder };
  const gitFolder = dirname(dirname(own));
  const mainTop = basename(gitFolder) === ".git" ? dirname(gitFolder) : undefined;
  return { top: folder, gitFolder, isLinked, mainTop };
}
