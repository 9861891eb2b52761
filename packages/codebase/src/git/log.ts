import type { Commit } from "../types.js";
import { git } from "./run.js";

/** A commit as git gives it, with hidden files still listed. */
export type LoggedCommit = Omit<Commit, "moreFiles">;

/** How far back ranking, and a search of changes, look. */
export const RECENT_COMMITS = 2000;

const FLAGS = [
  ...["--no-ext-diff", "--no-textconv", "--no-renames", "--no-notes", "--no-color"],
  ...["--root", "--relative", "--encoding=UTF-8", "-z"],
  // No path starts with a slash, so one marks the start of a commit among the names of files.
  "--format=/%H %cI%x00%B",
];

/** `git log`, parsed. `files` is filled by `--name-only`, relative to `root`, and may include hidden files. */
export async function readLog(
  root: string,
  args: readonly string[],
  options?: Parameters<typeof git>[2],
): Promise<LoggedCommit[] | undefined> {
  const fields = (await git(root, ["log", ...FLAGS, ...args], options))?.split("\0");
  if (!fields) return undefined;
  const commits: LoggedCommit[] = [];
  for (let at = 0; at < fields.length; at++) {
    const field = (fields[at] ?? "").replace(/^\n/, "");
    const [, id, date] = /^\/(\w+) (.{10})/.exec(field) ?? [];
    if (id && date) commits.push({ id, date, message: (fields[++at] ?? "").trim(), files: [] });
    else if (field) commits.at(-1)?.files.push(field);
  }
  return commits;
}
