import { realpathSync } from "node:fs";
import { prepareEdit } from "./edit.js";
import { inputError } from "./errors.js";
import { Fence, isVacant, statsOf } from "./fence/fence.js";
import { currentBranches } from "./git/base.js";
import { openHistory } from "./git/history.js";
import { branches, changedSince, hasCommit, head, uncommitted } from "./git/state.js";
import { grep } from "./grep.js";
import { coalesced } from "./pacing.js";
import { openIndex } from "./rank/file-index.js";
import { changesOf, commitSearch } from "./rank/past-commits.js";
import { parseQuery } from "./rank/query.js";
import { rank } from "./rank/rank.js";
import { readConventions, readExcerpt } from "./read.js";
import { snapshots } from "./snapshot.js";
import type { Codebase, CodebaseOptions } from "./types.js";

/** Opens a folder as a codebase. Nothing is read or indexed until it is asked for. */
export async function openCodebase(options: CodebaseOptions): Promise<Codebase> {
  if (!statsOf(options.root)?.isDirectory()) {
    throw await inputError(
      `${options.root} is not a folder. Give the folder that holds the source code as the root.`,
    );
  }
  const root = realpathSync.native(options.root);
  const fence = new Fence(root, options.exclude ?? []);
  const tree = snapshots(fence);
  const index = openIndex(root, options.cacheDirectory);
  const corpus = coalesced(async () => index.refresh((await tree.current()).entries));
  const searchCommits = options.history === false ? undefined : commitSearch(root);

  let hasWarned = false;
  function rankWithoutHistory(error: Error): [] {
    if (!hasWarned) options.warn?.(`Files are ranked without the history. ${error.message}`);
    hasWarned = true;
    return [];
  }

  return {
    root,
    history: searchCommits && openHistory(fence, searchCommits),
    async rank(text, how = {}) {
      const query = parseQuery(text);
      const [commits = [], files] = await Promise.all([
        searchCommits?.(query.keywords).catch(rankWithoutHistory),
        corpus(),
      ]);
      return rank(root, files, query, changesOf(commits), how);
    },
    listFiles: async () => (await tree.current()).paths,
    async canCreate(path) {
      const place = fence.tryAdmit(path);
      return place?.path === path && isVacant(place);
    },
    read: (path, range) => readExcerpt(fence, path, range),
    conventions: (limits) => readConventions(fence, limits?.maxCharacters),
    grep: async (pattern, how) => grep(fence, (await tree.current()).entries, pattern, how),
    async prepareEdit(request) {
      const edit = await prepareEdit(fence, request);
      return { ...edit, apply: () => edit.apply().finally(tree.invalidate) };
    },
    head: () => head(root),
    branches: () => branches(root),
    currentBranches: () => currentBranches(root),
    // Loaded on demand, since it needs core, which takes longer to load than a ranking takes.
    diff: async (how) => (await import("./git/diff.js")).branchDiff(fence, how),
    hasCommit: (id) => hasCommit(root, id),
    uncommitted: (paths) => uncommitted(fence, paths),
    changedSince: (commit, paths) => changedSince(fence, commit, paths),
  };
}
