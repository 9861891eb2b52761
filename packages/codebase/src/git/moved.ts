// A file that was moved to a hidden name still has its old versions under the old one. These rules find them.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { type FileAccess, statsOf } from "../access/file-access.js";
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

/**
 * Makes a test of whether an old version of a file is now a hidden file of the working tree. Git may know nothing of
 * such a move. The test lists the hidden files once, so it serves one request.
 */
export function hiddenCopyTest(access: FileAccess): (path: string, version: Buffer) => Promise<boolean> {
  let listing: ReturnType<FileAccess["hiddenFiles"]> | undefined;
  return async (path, version) => {
    const { absolute, stats } = access.resolve(path);
    if (version.length === 0 || hasContent(absolute, version)) return false;
    listing ??= access.hiddenFiles();
    // An ignored copy of a file that still exists is a backup or a build's output.
    return (await listing).some((file) => !(stats && file.isIgnored) && hasContent(file.absolute, version));
  };
}
