import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { type Checkout, checkoutOf } from "../checkout.js";
import { decode } from "../text-file.js";

/** Installed and cached files, which a tree without a `.gitignore` has too. A `!` pattern brings one back. */
const USUALLY_IGNORED = /^(?:node_modules|__pycache__|\.venv|\.tox|\.(?:mypy|pytest|ruff)_cache|\.DS_Store)$/;

/** A matcher of `.gitignore` patterns that treats letter case as the platform's file systems do. */
export function matcherOf(patterns: readonly string[]): Ignore {
  const ignorecase = process.platform === "darwin" || process.platform === "win32";
  return ignore({ ignorecase, allowRelativePaths: true }).add(patterns);
}

/** By absolute path: the text to use in place of a `.gitignore` on disk. */
export type ReplacedFiles = ReadonlyMap<string, string>;

/** The ignore rules in force in one folder, read without running git. */
export class IgnoreRules {
  private constructor(
    private readonly root: string,
    /** The root as seen from the top of its git repository: empty, or ending in a slash. */
    private readonly prefix: string,
    private readonly matcher: Ignore | undefined,
    private readonly replaced: ReplacedFiles,
  ) {}

  /** The rules that reach the root from outside: git's exclude files and the `.gitignore` files above it. */
  static above(root: string, replaced: ReplacedFiles): IgnoreRules {
    const none = new IgnoreRules(root, "", undefined, replaced);
    const checkout = checkoutOf(root);
    if (!checkout) return none;

    const { top } = checkout;
    const patterns = excludeFiles(checkout).flatMap((file) => patternsIn(file, replaced));
    let prefix = "";
    for (const name of relative(top, root).split(sep).filter(Boolean)) {
      for (const pattern of patternsIn(join(top, prefix, ".gitignore"), replaced))
        patterns.push(rebase(pattern, prefix));
      prefix += `${name}/`;
    }
    const matcher = matcherOf(patterns);
    // A root that its repository ignores is a tree of its own, which the user chose to open.
    return prefix && matcher.ignores(prefix) ? none : new IgnoreRules(root, prefix, matcher, replaced);
  }

  /** Adds the `.gitignore` of `folder`, which is empty for the root and otherwise ends in a slash. */
  within(folder: string): IgnoreRules {
    const patterns = patternsIn(join(this.root, folder, ".gitignore"), this.replaced);
    if (patterns.length === 0) return this;
    const matcher = matcherOf([])
      .add(this.matcher ?? [])
      .add(patterns.map((pattern) => rebase(pattern, this.prefix + folder)));
    return new IgnoreRules(this.root, this.prefix, matcher, this.replaced);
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

function patternsIn(file: string, replaced: ReplacedFiles): string[] {
  return (replaced.get(file) ?? textOf(file))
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

/** The patterns of git's exclude files, which hide files in this checkout only. */
export function excludeRulesOf(folder: string): string[] {
  const checkout = checkoutOf(folder);
  return checkout ? excludeFiles(checkout).flatMap((file) => patternsIn(file, new Map())) : [];
}

/** The user's global ignore file, then the repository's `info/exclude`. */
function excludeFiles({ top, gitFolder }: Checkout): string[] {
  const home = homedir();
  const configured = [join(home, ".config/git/config"), join(home, ".gitconfig"), join(gitFolder, "config")]
    .map((file) => /^[ \t]*excludesfile[ \t]*=[ \t]*"?([^"#;\r\n]+)/im.exec(textOf(file))?.[1]?.trim())
    .findLast(Boolean);
  const global = (configured ?? "~/.config/git/ignore").replace(/^~(?=\/)/, () => home);
  return [resolve(top, global), join(gitFolder, "info/exclude")];
}
