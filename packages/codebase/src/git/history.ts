import type { FileAccess } from "../access/file-access.js";
import { CodebaseError, quote } from "../errors.js";
import type { CommitSearch } from "../rank/past-commits.js";
import { parseQuery } from "../rank/query.js";
import { decode, isBinary, MAX_SEARCHED_BYTES } from "../text-file.js";
import type { Commit, History } from "../types.js";
import { type LoggedCommit, RECENT_COMMITS, readLog } from "./log.js";
import { oldVersionFilter, wasMovedToHiddenName } from "./moved.js";
import { COMMIT_ID, git, gitBytes } from "./run.js";
import { head } from "./state.js";

const MAX_LISTED_FILES = 50;
/** Commits that touch only hidden files are dropped, so more are read than were asked for. */
const SPARE_COMMITS = 30;
/** Shows a merge as what it brought to the branch. */
const ONE_COMMIT = ["-1", "-m", "--first-parent"];

const unreadable = (): CodebaseError =>
  new CodebaseError("failed", "Git cannot read that part of the history. A partial clone may lack it.");

const moved = (path: string): CodebaseError =>
  new CodebaseError("denied", `${quote(path)} is off limits: it may have been moved to a hidden name.`);

/**
 * The commits that lead to `HEAD` under the file access rules: hidden files are not named, and a commit that touches
 * nothing else does not appear. Stashes and other branches are out of reach.
 */
export function openHistory(access: FileAccess, search: CommitSearch): History {
  const { root } = access;

  function visible(commit: LoggedCommit): Commit[] {
    const files: string[] = [];
    for (const path of commit.files) {
      if (!access.isVisible(path)) continue;
      if (files.length === MAX_LISTED_FILES) return [{ ...commit, files, moreFiles: true }];
      files.push(path);
    }
    return files.length > 0 ? [{ ...commit, files, moreFiles: false }] : [];
  }

  /** A search of changes would tell whether a moved file holds some text. */
  async function withoutMovedFiles(commit: LoggedCommit): Promise<LoggedCommit> {
    const files: string[] = [];
    for (const path of commit.files.slice(0, MAX_LISTED_FILES + 1)) {
      const exists = access.tryResolve(path)?.stats !== undefined;
      if (exists || !(await wasMovedToHiddenName(access, path, commit.id))) files.push(path);
    }
    return { ...commit, files };
  }

  const notFound = (id: string): CodebaseError =>
    new CodebaseError("not-found", `There is no commit ${quote(id)} in the history that can be shown.`);

  async function requireAncestor(id: string): Promise<void> {
    const isAncestor =
      COMMIT_ID.test(id) && (await git(root, ["merge-base", "--is-ancestor", id, "HEAD"])) !== undefined;
    if (!isAncestor) throw notFound(id);
  }

  async function readBlob(id: string, path: string): Promise<string | undefined> {
    if (/^0+$/.test(id)) return undefined;
    const bytes = await gitBytes(root, ["cat-file", "blob", id]);
    if (!bytes) throw unreadable();
    if (isBinary(bytes) || bytes.length > MAX_SEARCHED_BYTES) {
      throw new CodebaseError("not-text", `${quote(path)} is binary, or larger than 1 MiB.`);
    }
    const shown = await oldVersionFilter(access)(path, bytes);
    if (!shown) throw moved(path);
    return decode(shown).text.replaceAll("\r\n", "\n");
  }

  return {
    async log({ path = "", message, change, limit = 10, signal } = {}) {
      const scope = ["--", access.resolve(path).target || "."];
      if ([message, change].some((text) => text !== undefined && !/^[^\0\n]{1,2000}$/.test(text))) {
        throw new CodebaseError("invalid", "The text to search for is one line of 1 to 2,000 characters.");
      }
      if (!(await head(root))) return [];

      const args = ["--name-only", "--no-merges", `--max-count=${Math.floor(limit) + SPARE_COMMITS}`];
      if (message) args.push("--fixed-strings", "--regexp-ignore-case", `--grep=${message}`);
      let input: string | undefined;
      if (change) {
        // This reads every version of every file, so the commits to look at are chosen first.
        const recent = ["rev-list", "--no-merges", `--max-count=${RECENT_COMMITS}`, "HEAD", ...scope];
        input = await git(root, recent, { signal });
        if (!input) return [];
        args.push(`-S${change}`, "--no-walk=unsorted", "--stdin");
      }
      const commits = await readLog(root, [...args, ...scope], { input, signal });
      if (!commits) throw unreadable();
      const shown: Commit[] = [];
      for (const commit of commits) {
        if (shown.length >= limit) break;
        shown.push(...visible(change ? await withoutMovedFiles(commit) : commit));
      }
      return shown;
    },

    async similar(text, { limit = 10 } = {}) {
      return (await search(parseQuery(text).keywords))
        .flatMap(({ commit, isStrong }) => (isStrong ? visible(commit) : []))
        .slice(0, limit);
    },

    async commit(id) {
      await requireAncestor(id);
      const [commit] =
        (await readLog(root, [...ONE_COMMIT, "--name-only", id, "--"]))?.flatMap(visible) ?? [];
      if (!commit) throw notFound(id);
      return commit;
    },

    async file(id, requested) {
      const { path } = access.resolve(requested);
      await requireAncestor(id);
      if (await wasMovedToHiddenName(access, path, id)) throw moved(path);
      // Only regular files have a mode that starts with 100.
      const entry = path && (await git(root, ["ls-tree", "-z", id, "--", path]));
      const [, blob] = /^100\d+ blob (\w+)\t/.exec(entry ?? "") ?? [];
      const text = blob && (await readBlob(blob, path));
      if (text === undefined)
        throw new CodebaseError("not-found", `Commit ${id} has no file ${quote(path)}.`);
      return text;
    },

    async change(id, requested) {
      const { path } = access.resolve(requested);
      await requireAncestor(id);
      if (await wasMovedToHiddenName(access, path, id)) throw moved(path);
      // With `--raw`, each path comes after a field that holds its modes and blobs.
      const [{ files: fields = [] } = {}] =
        (await readLog(root, [...ONE_COMMIT, "--raw", "--no-abbrev", id, "--"])) ?? [];
      const at = fields.findIndex((field, index) => index % 2 === 1 && field === path);
      const [, , before, after] = fields[at - 1]?.split(" ") ?? [];
      if (!before || !after)
        throw new CodebaseError("not-found", `Commit ${id} does not change ${quote(path)}.`);
      return { before: await readBlob(before, path), after: await readBlob(after, path) };
    },
  };
}
