import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { decode } from "../text-file.js";

/** Installed and cached files, which a tree without a `.gitignore` has too. A `!` pattern brings one back. */
const USUALLY_IGNORED = /^(?:node_modules|__pycache__|\.venv|\.tox|\.(?:mypy|pytest|ruff)_cache|\.DS_Store)$/;

/** A matcher of `.gitignore` patterns that treats letter case as the platform's file systems do. */
export function matcherOf(patterns: readonly string[]): Ignore {
  const ignorecase = process.platform === "darwin" || process.platform === "win32";
  return ignore({ ignorecase, allowRelativePaths: true }).add(patterns);
}

/** The ignore rules in force in one folder, read without running git. */
export class IgnoreRules {
  private constructor(
    private readonly root: string,
    /** The root as seen from the top of its git repository: empty, or ending in a slash. */
    private readonly prefix: string,
    private readonly matcher: Ignore | undefined,
  ) {}

  /** The rules that reach the root from outside: git's exclude files and the `.gitignore` files above it. */
  static above(root: string): IgnoreRules {
    const top = repositoryTop(root);
    if (top === undefined) return new IgnoreRules(root, "", undefined);

    const patterns = excludeFiles(top).flatMap(patternsIn);
    let prefix = "";
    for (const name of relative(top, root).split(sep).filter(Boolean)) {
      for (const pattern of patternsIn(join(top, prefix, ".gitignore")))
        patterns.push(rebase(pattern, prefix));
      prefix += `${name}/`;
    }
    const matcher = matcherOf(patterns);
    // A root that its repository ignores is a tree of its own, which the user chose to open.
    return prefix && matcher.ignores(prefix)
      ? new IgnoreRules(root, "", undefined)
      : new IgnoreRules(root, prefix, matcher);
  }

  /** Adds the `.gitignore` of `folder`, which is empty for the root and otherwise ends in a slash. */
  within(folder: string): IgnoreRules {
    const patterns = patternsIn(join(this.root, folder, ".gitignore"));
    if (patterns.length === 0) return this;
    const matcher = matcherOf([])
      .add(this.matcher ?? [])
      .add(patterns.map((pattern) => rebase(pattern, this.prefix + folder)));
    return new IgnoreRules(this.root, this.prefix, matcher);
  }

  /** `path` ends in a slash for a folder, and `name` is its last part. */
  ignores(path: string, name: string): boolean {
    const verdict = this.matcher?.test(this.prefix + path);
    return verdict?.ignored || (USUALLY_IGNORED.test(name) && !verdict?.unignored);
  }
}

/** Rewrites a pattern of `folder`'s file so that it means the same at the top, and one matcher holds all. */
function rebase(pattern: string, folder: string): string {
  if (folder === "") return pattern;
  const negation = pattern.startsWith("!") ? "!" : "";
  const body = pattern.slice(negation.length);
  const anchored = body.trimEnd().slice(0, -1).includes("/");
  const base = folder.replace(/[\\*?[\]]/g, "\\$&");
  return `${negation}/${base}${anchored ? body.replace(/^\//, "") : `**/${body}`}`;
}

function patternsIn(file: string): string[] {
  return textOf(file)
    .split(/\r?\n/)
    .filter((line) => !line.startsWith("#") && !["", "!", "/", "!/"].includes(line.trim()));
}

/** Gives an empty string for anything but a readable, regular file, because reading a pipe would hang. */
function textOf(file: string): string {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return "";
    // Windows PowerShell writes UTF-16. Git cannot read that, but what its author meant to hide stays hidden.
    return decode(readFileSync(file)).text;
  } catch {
    return "";
  }
}

/** The nearest folder, at or above this one, that has a `.git`. */
export function repositoryTop(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryTop(dirname(folder));
}

/**
 * Whether a folder is a linked worktree inside another checkout, as coding agents create them. Its files are copies
 * from another branch. A submodule also has a `.git` file, but that one points into `modules`.
 */
export function isNestedWorktree(folder: string): boolean {
  const isLinked = /^gitdir: .*[/\\]worktrees[/\\][^/\\]+$/.test(textOf(join(folder, ".git")).trim());
  return isLinked && repositoryTop(dirname(folder)) !== undefined;
}

/** The user's global ignore file, then the repository's `info/exclude`. */
function excludeFiles(top: string): string[] {
  const home = homedir();
  const gitFolder = commonGitFolder(top);
  const configured = [join(home, ".config/git/config"), join(home, ".gitconfig"), join(gitFolder, "config")]
    .map((file) => /^[ \t]*excludesfile[ \t]*=[ \t]*"?([^"#;\r\n]+)/im.exec(textOf(file))?.[1]?.trim())
    .findLast(Boolean);
  const global = (configured ?? "~/.config/git/ignore").replace(/^~(?=\/)/, () => home);
  return [resolve(top, global), join(gitFolder, "info/exclude")];
}

/** In a worktree or a submodule, `.git` is a file that points to the real folder. */
function commonGitFolder(top: string): string {
  const dotGit = join(top, ".git");
  if (lstatSync(dotGit, { throwIfNoEntry: false })?.isDirectory()) return dotGit;
  const own = resolve(top, /^gitdir: (.+)/.exec(textOf(dotGit))?.[1] ?? ".git");
  return resolve(own, textOf(join(own, "commondir")).trim());
}
