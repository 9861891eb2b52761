import { type Dirent, lstatSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Ignore } from "ignore";
import { CodebaseError, quote } from "../errors.js";
import { pacer } from "../pacing.js";
import type { AdmittedPath } from "./admitted-path.js";
import { IgnoreRules, matcherOf } from "./ignore-rules.js";
import { holdsSecrets, isInternal } from "./secrets.js";

/** A file inside the fence. */
export interface Entry {
  path: string;
  /** A symbolic link to another file inside the fence, which is searched under its own name. */
  isLink: boolean;
}

const UNUSABLE_NAME = process.platform === "win32" ? /[\p{Cc}:]|[. ]$/u : /[\p{Cc}\\]/u;
const MAX_PATH_LENGTH = 1024;

/** Decides what may be seen. `walk` and `admit` put each part of a path to the same test, so they agree. */
export class Fence {
  private readonly excluded: Ignore | undefined;

  constructor(
    readonly root: string,
    exclude: readonly string[],
  ) {
    this.excluded =
      exclude.length > 0 ? matcherOf(exclude.map((pattern) => pattern.replace(/^\.\//, "/"))) : undefined;
  }

  /** Every visible file, sorted by path. `onFolder` is called before each folder is read. */
  async walk(onFolder?: (folder: string) => void): Promise<Entry[]> {
    const entries: Entry[] = [];
    const pace = pacer();
    const pending = [{ folder: "", outer: IgnoreRules.above(this.root) }];
    for (const { folder, outer } of pending) {
      onFolder?.(folder);
      const children = childrenOf(`${this.root}/${folder}`);
      const rules = children.some(({ name }) => name === ".gitignore") ? outer.within(folder) : outer;
      for (const child of children) {
        if (this.whyHidden(rules, folder, child.name, child.isDirectory())) continue;
        const path = folder + child.name;
        if (child.isDirectory()) pending.push({ folder: `${path}/`, outer: rules });
        else if (child.isFile()) entries.push({ path, isLink: false });
        else if (child.isSymbolicLink() && this.tryAdmit(path)?.stats?.isFile())
          entries.push({ path, isLink: true });
      }
      if (pace.due()) await pace.pause();
    }
    return entries.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** Checks both the path as it is written and where it leads. Throws when either is fenced off. */
  admit(requested: string): AdmittedPath {
    const refusal = (why: string): CodebaseError =>
      new CodebaseError("fenced", `${quote(requested)} is off limits: ${why}.`);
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

  /** Like `admit`, but gives `undefined` for a path that is fenced off. */
  tryAdmit(path: string): AdmittedPath | undefined {
    try {
      return this.admit(path);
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
    let rules = IgnoreRules.above(this.root);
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
    return rules.ignores(path, name) ? "is ignored by the repository" : undefined;
  }
}

/** Whether the place is free, and no file stands where one of its folders would be. */
export function isVacant({ absolute, stats }: AdmittedPath): boolean {
  if (stats || Buffer.byteLength(basename(absolute)) > 255) return false;
  let folder = dirname(absolute);
  while (!statsOf(folder)) folder = dirname(folder);
  return statsOf(folder)?.isDirectory() ?? false;
}

/** `undefined` when there is nothing that can be looked at. */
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

/** A folder that is unreadable, or has just gone, has no files to offer. */
function childrenOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
