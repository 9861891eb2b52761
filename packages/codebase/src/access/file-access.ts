import { type Dirent, lstatSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Ignore } from "ignore";
import { checkoutOf } from "../checkout.js";
import { CodebaseError, quote } from "../errors.js";
import { pacer } from "../pacing.js";
import type { AllowedPath } from "./allowed-path.js";
import { holdsSecrets, isInternal } from "./hidden-names.js";
import { IgnoreRules, matcherOf, type ReplacedFiles } from "./ignore-rules.js";

/** A file that the agents may see. */
export interface Entry {
  path: string;
  /** A symbolic link to another visible file. Only that file is searched, so that no match appears twice. */
  isLink: boolean;
}

const UNUSABLE_NAME = process.platform === "win32" ? /[\p{Cc}:]|[. ]$/u : /[\p{Cc}\\]/u;
const MAX_PATH_LENGTH = 1024;
const IGNORED = "is ignored by the repository";

/** The file access rules. `walk` and `resolve` apply the same test to each segment of a path, so they always agree. */
export class FileAccess {
  private readonly excluded: Ignore | undefined;

  constructor(
    readonly root: string,
    readonly exclude: readonly string[],
    private readonly ignoreFiles: ReplacedFiles = new Map(),
  ) {
    this.excluded =
      exclude.length > 0 ? matcherOf(exclude.map((pattern) => pattern.replace(/^\.\//, "/"))) : undefined;
  }

  /** The top of the git checkout that the root lies in, or else the root. */
  get top(): string {
    return checkoutOf(this.root)?.top ?? this.root;
  }

  /** Makes a path from git, which is relative to the top, relative to the root. It may then start with `../`. */
  fromTop(path: string): string {
    return relative(this.root, join(this.top, path)).split(sep).join("/");
  }

  /** Every visible file, sorted by path. `onHidden` is told of each hidden file or folder in a visible folder. */
  async walk(onHidden?: (path: string, why: string) => void): Promise<Entry[]> {
    const entries: Entry[] = [];
    const pace = pacer();
    const pending = [{ folder: "", outer: IgnoreRules.above(this.root, this.ignoreFiles) }];
    for (const { folder, outer } of pending) {
      const children = childrenOf(`${this.root}/${folder}`);
      const mayHaveRules = this.ignoreFiles.size > 0 || children.some(({ name }) => name === ".gitignore");
      const rules = mayHaveRules ? outer.within(folder) : outer;
      for (const child of children) {
        const path = folder + child.name;
        const why = this.whyHidden(rules, folder, child.name, child.isDirectory());
        if (why) onHidden?.(path, why);
        else if (child.isDirectory()) pending.push({ folder: `${path}/`, outer: rules });
        else if (child.isFile()) entries.push({ path, isLink: false });
        else if (child.isSymbolicLink() && this.tryResolve(path)?.stats?.isFile())
          entries.push({ path, isLink: true });
      }
      if (pace.due()) await pace.pause();
    }
    return entries.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** The hidden files. A hidden folder can be huge, so only its first level is listed. */
  async hiddenFiles(): Promise<{ absolute: string; isIgnored: boolean }[]> {
    const hidden: [path: string, why: string][] = [];
    await this.walk((path, why) => hidden.push([join(this.root, path), why]));
    return hidden.flatMap(([path, why]) => {
      const names = childrenOf(path).map(({ name }) => name);
      const paths = names.includes(".git") ? [] : [path, ...names.map((name) => join(path, name))];
      return paths.map((absolute) => ({ absolute, isIgnored: why === IGNORED }));
    });
  }

  /** Whether a path, written in the usual form, may be shown. It need not exist. */
  isVisible(path: string): boolean {
    return this.tryResolve(path)?.path === path;
  }

  /** Checks both the path as it is written and where it leads. Throws when either is hidden. */
  resolve(requested: string): AllowedPath {
    const refusal = (why: string): CodebaseError =>
      new CodebaseError("denied", `${quote(requested)} is off limits: ${why}.`);
    if (requested.length > MAX_PATH_LENGTH) throw refusal("the path is too long");

    const path = this.inside(resolve(this.root, requested.replaceAll("\\", "/")));
    if (path === undefined) throw refusal("it is outside the repository. Give a path relative to the root");
    const absolute = followLinks(join(this.root, path));
    const target = absolute === undefined ? undefined : this.inside(absolute);
    if (absolute === undefined || target === undefined) {
      throw refusal("it is a symbolic link that does not lead to a place in the repository");
    }

    const stats = statsOf(absolute);
    for (const candidate of new Set([path, target])) {
      const why = this.whyPathIsHidden(candidate, stats?.isDirectory() ?? false);
      if (why) throw refusal(candidate === path ? `it ${why}` : `it is a link to something that ${why}`);
    }
    return { path, target, absolute, stats };
  }

  /** Like `resolve`, but gives `undefined` for a hidden path. */
  tryResolve(path: string): AllowedPath | undefined {
    try {
      return this.resolve(path);
    } catch (error) {
      if (error instanceof CodebaseError) return undefined;
      throw error;
    }
  }

  private inside(absolute: string): string | undefined {
    const path = relative(this.root, absolute).split(sep).join("/");
    return path === ".." || path.startsWith("../") || isAbsolute(path) ? undefined : path;
  }

  private whyPathIsHidden(path: string, isFolder: boolean): string | undefined {
    const names = path.split("/").filter(Boolean);
    let rules = IgnoreRules.above(this.root, this.ignoreFiles);
    let folder = "";
    for (const [depth, name] of names.entries()) {
      rules = rules.within(folder);
      const why = this.whyHidden(rules, folder, name, isFolder || depth < names.length - 1);
      if (why) return why;
      folder += `${name}/`;
    }
    return undefined;
  }

  private whyHidden(rules: IgnoreRules, folder: string, name: string, isFolder: boolean): string | undefined {
    if (UNUSABLE_NAME.test(name)) return "has a character in its name that cannot be used safely";
    if (isInternal(name)) return `is part of ${name}`;
    if (holdsSecrets(name, isFolder)) return "usually holds secrets";
    const path = isFolder ? `${folder}${name}/` : folder + name;
    if (this.excluded?.ignores(path)) return "is excluded by the configuration";
    if (rules.ignores(path, name)) return IGNORED;
    return isFolder && isNestedWorktree(join(this.root, path)) ? "is in another git worktree" : undefined;
  }
}

/** Coding agents make worktrees inside a checkout. The files there are copies from another branch. */
function isNestedWorktree(folder: string): boolean {
  const hasGitFile = statsOf(join(folder, ".git"))?.isFile() ?? false;
  return hasGitFile && checkoutOf(folder)?.isLinked === true && checkoutOf(dirname(folder)) !== undefined;
}

/** Whether a file can be created at a path: nothing is there, and none of its parent folders is a file. */
export function isVacant({ absolute, stats }: AllowedPath): boolean {
  if (stats || Buffer.byteLength(basename(absolute)) > 255) return false;
  let folder = dirname(absolute);
  while (!statsOf(folder)) folder = dirname(folder);
  return statsOf(folder)?.isDirectory() ?? false;
}

/** Gives `undefined` when the path does not exist or cannot be read. */
export function statsOf(absolute: string, stat = statSync): Stats | undefined {
  try {
    return stat(absolute, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Resolves the links in the part of a path that exists. `undefined` for a link that dangles or loops. */
function followLinks(absolute: string): string | undefined {
  try {
    return realpathSync.native(absolute);
  } catch {
    if (statsOf(absolute, lstatSync) || dirname(absolute) === absolute) return undefined;
    const parent = followLinks(dirname(absolute));
    return parent && join(parent, basename(absolute));
  }
}

/** A folder that is unreadable, or has just been deleted, counts as empty. */
function childrenOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
