import { realpathSync } from "node:fs";
import { FileAccess, isVacant, statsOf } from "./access/file-access.js";
import { prepareEdit } from "./edit.js";
import { inputError } from "./errors.js";
import { currentBranches } from "./git/base.js";
import { branchStates } from "./git/branch-states.js";
import { openHistory } from "./git/history.js";
import { branches, hasCommit, head, remoteUrls, uncommitted } from "./git/state.js";
import { changedHereOrUpstream, upstream } from "./git/upstream.js";
import { grep } from "./grep.js";
import { coalesced } from "./pacing.js";
import { openIndex } from "./rank/file-index.js";
import { changesOf, commitSearch } from "./rank/past-commits.js";
import { parseQuery } from "./rank/query.js";
import { rank } from "./rank/rank.js";
import { readConventions, readExcerpt, readOutline } from "./read.js";
import type { Codebase, CodebaseOptions } from "./types.js";

/** Opens a folder as a codebase. Nothing is read or indexed until it is asked for. */
export async function openCodebase(options: CodebaseOptions): Promise<Codebase> {
  if (!statsOf(options.root)?.isDirectory()) {
    throw await inputError(
      `${options.root} is not a folder. Give the folder that holds the source code as the root.`,
    );
  }
  const root = realpathSync.native(options.root);
  const access = new FileAccess(root, options.exclude ?? []);
  const walk = coalesced(() => access.walk());
  const index = openIndex(root, options.cacheDirectory);
  const corpus = coalesced(async () => index.refresh(await walk()));
  const searchCommits = options.history === false ? undefined : commitSearch(root);

  let hasWarned = false;
  function rankWithoutHistory(error: Error): [] {
    if (!hasWarned) options.warn?.(`Files are ranked without the history. ${error.message}`);
    hasWarned = true;
    return [];
  }

  return {
    root,
    history: searchCommits && openHistory(access, searchCommits),
    async rank(text, rankOptions = {}) {
      const query = parseQuery(text);
      const [commits = [], files] = await Promise.all([
        searchCommits?.(query.keywords).catch(rankWithoutHistory),
        corpus(),
      ]);
      return rank(root, files, query, changesOf(commits), rankOptions);
    },
    listFiles: async () => (await walk()).map(({ path }) => path),
    async canCreate(path) {
      const place = access.tryResolve(path);
      return place?.path === path && isVacant(place);
    },
    read: (path, range) => readExcerpt(access, path, range),
    outline: (path) => readOutline(access, path),
    conventions: (limits) => readConventions(access, limits?.maxCharacters),
    grep: async (pattern, grepOptions) => grep(access, await walk(), pattern, grepOptions),
    prepareEdit: (request) => prepareEdit(access, request),
    public: options.public,
    remoteUrls: () => remoteUrls(access),
    head: () => head(root),
    branches: () => branches(root),
    currentBranches: () => currentBranches(root),
    // Loaded on demand, since it needs core, which takes longer to load than a ranking takes.
    diff: async (diffOptions) => (await import("./git/diff.js")).branchDiff(access, diffOptions),
    hasCommit: (id) => hasCommit(root, id),
    uncommitted: (paths) => uncommitted(access, paths),
    changedSince: (commit, paths) => changedHereOrUpstream(access, commit, paths),
    upstream: () => upstream(root),
    branchStates: (tasks) => branchStates(root, tasks),
  };
}
