// A file that was moved to a hidden name still has its old versions under the old one. These rules find them.
import { readFileSync } from "node:fs";
import { posix, relative } from "node:path";
import { type FileAccess, statsOf } from "../access/file-access.js";
import { fileKind } from "../file-kind.js";
import { MAX_SEARCHED_BYTES } from "../text-file.js";
import { type Change, changesBetween } from "./changes.js";
import { git } from "./run.js";

/**
 * Whether a file that these changes delete may have gone to a hidden name. Git sees no rename when the file was
 * also rewritten, or when its new name is ignored. So a new hidden file or a changed `.gitignore` is reason enough.
 */
export function mayHideDeletions(access: FileAccess, changes: readonly Change[]): boolean {
  return changes.some(({ path, status }) => {
    if (posix.basename(path) === ".gitignore") return true;
    return (status === "added" || status === "renamed") && !access.isVisible(access.fromTop(path));
  });
}

/** Whether a commit from `since` up to `head` moved a file to a hidden name, directly or by way of other names. */
export async function wasMovedToHiddenName(
  access: FileAccess,
  path: string,
  since: string,
  head = "HEAD",
): Promise<boolean> {
  const { root } = access;
  const names = new Set([path]);
  for (const name of names) {
    const log = ["log", "--format=%H", "--no-renames", "--diff-filter=D", head, "--not", `${since}^@`];
    for (const commit of (await git(root, [...log, "--", name]))?.match(/\w+/g) ?? []) {
      const changes = await changesBetween(root, `${commit}^`, commit);
      const rename = changes.find(({ from }) => from && access.fromTop(from) === name);
      const target = rename && access.fromTop(rename.path);
      if (target ? !access.isVisible(target) : mayHideDeletions(access, changes)) return true;
      if (target) names.add(target);
    }
  }
  return false;
}

function hasContent(absolute: string, bytes: Buffer): boolean {
  const stats = statsOf(absolute);
  try {
    return stats?.isFile() === true && stats.size === bytes.length && bytes.equals(readFileSync(absolute));
  } catch {
    return false;
  }
}

const MOVED = "[This line is now in a hidden file.]";
/** A file of settings or keys is small. */
const MAX_COMPARED_BYTES = 64 * 1024;
/** A line that gives a value, such as `password: x`. Every file has other lines, such as a closing brace. */
const SETTING = /\w["']? ?[:=] ?\S{3}/;

/** The settings in a file, each without the indentation and the comma around it. */
function settingsIn(absolute: string, maxBytes: number): string[] {
  const stats = statsOf(absolute);
  try {
    if (!stats?.isFile() || stats.size > maxBytes) return [];
    return readFileSync(absolute, "latin1")
      .split("\n")
      .map(bare)
      .filter((line) => SETTING.test(line));
  } catch {
    return [];
  }
}

const bare = (line: string): string => line.trim().replace(/,$/, "");

/**
 * Makes a filter for old versions of files, whose content may now be in a hidden file of the working tree. Git may know
 * nothing of such a move. The filter gives `undefined` for a whole copy, and masks each setting that has moved. It lists
 * the hidden files once, so it serves one request.
 */
export function oldVersionFilter(
  access: FileAccess,
): (path: string, version: Buffer) => Promise<Buffer | undefined> {
  let listing: ReturnType<FileAccess["hiddenFiles"]> | undefined;
  let hiddenSettings: Set<string> | undefined;
  return async (path, version) => {
    const { absolute, stats } = access.resolve(path);
    if (version.length === 0 || hasContent(absolute, version)) return version;
    listing ??= access.hiddenFiles();
    const hidden = await listing;
    // An ignored copy of a file that still exists is a backup or a build's output.
    if (hidden.some((file) => !(stats && file.isIgnored) && hasContent(file.absolute, version)))
      return undefined;

    hiddenSettings ??= new Set(
      hidden
        .filter((file) => !file.isIgnored || fileKind(relative(access.root, file.absolute)) === "other")
        .flatMap((file) => settingsIn(file.absolute, MAX_COMPARED_BYTES)),
    );
    const stillShown = new Set(settingsIn(absolute, MAX_SEARCHED_BYTES));
    const hasMoved = (line: string): boolean =>
      Boolean(hiddenSettings?.has(bare(line))) && !stillShown.has(bare(line));
    // Latin-1 keeps every byte as it is, whatever the file's encoding.
    const text = version.toString("latin1").replace(/^.+$/gm, (line) => (hasMoved(line) ? MOVED : line));
    return Buffer.from(text, "latin1");
  };
}
