// What the main branches show of work that was merged into them.
import type { Ref } from "./base.js";
import {
  ancestry,
  type CommitGraph,
  changedPaths,
  findSquashes,
  type GraphCommit,
  readGraph,
} from "./commit-graph.js";
import { RECENT_COMMITS } from "./log.js";
import { git } from "./run.js";
import { keysCitedBy, keysFinishedBy, subjectOf } from "./task-keys.js";

/** A commit on a main branch that brought in some work. */
export interface Merge {
  commit: GraphCommit;
  /** The branch that it came from, where git recorded that. */
  name?: string;
  /** The tasks that its message or that branch's name gives. */
  keys: string[];
  /** The title of the pull request that it merged or squashed. */
  title?: string;
  /** The tasks that its subject only cites, and the paths that it changes. */
  cites: { keys: string[]; paths: string[] };
}

/** Whether a branch's work is on a main branch. */
interface BranchWork {
  /** The branch's commits that no main branch has, newest first. */
  ownCommits: GraphCommit[];
  /** The commit on a main branch that has the branch's work, by a merge, a squash or a rebase. */
  mergedBy?: string;
}

export interface MergeHistory {
  /** The recent commits of the main branches. */
  main: CommitGraph;
  /** Those of them that were not reverted. */
  merges: Merge[];
  work: Map<Ref, BranchWork>;
}

/** How git and GitLab, GitHub, Gitea and Bitbucket word the subject of a merge commit. */
const MERGE_SUBJECTS = [
  /^Merge branch '([^']+)'/,
  /^Merge remote-tracking branch '[^/]+\/([^']+)'/,
  /^Merge pull request #\d+ from [^/]+\/(\S+)/,
  /^Merge pull request '.*' \([#!]\d+\) from (\S+)/,
  /^Merged in (\S+)/,
];

/** GitHub writes the title before the number in a squash, and as the body of a merge commit. */
function pullRequestTitle({ message }: GraphCommit): string | undefined {
  const [, squashed, merged] =
    /^(?:(.+) \([#!]\d+\)(?:\n|$)|Merge pull request #.*\n\n(.+))/.exec(message) ?? [];
  return squashed ?? merged;
}

/** A merge commit stands for all the commits that it brought in. */
function broughtInBy({ id, parents: [before = "", merged] }: GraphCommit, main: CommitGraph): string[] {
  if (!merged) return [id];
  const earlier = new Set(ancestry(main, before));
  return ancestry(main, id).flatMap((commit) => (earlier.has(commit) ? [] : commit.id));
}

/** Git names a reverted commit by its id. A pull request that reverts another gives only that one's title. */
function withoutReverted(main: CommitGraph): GraphCommit[] {
  const [targets, undone] = [new Set<string>(), new Set<string>()];
  const kept: GraphCommit[] = [];
  for (const commit of main.values()) {
    // A title is used up by the newest pull request that has it, so older ones with that title stay merged.
    const isRevertedByTitle = !targets.has(commit.id) && targets.delete(pullRequestTitle(commit) ?? "");
    if (targets.has(commit.id) || isRevertedByTitle)
      for (const id of broughtInBy(commit, main)) undone.add(id);
    if (undone.has(commit.id)) continue;
    const target =
      /^This reverts commit (\w+)/m.exec(commit.message)?.[1] ??
      /^Revert "(.+)"/.exec(subjectOf(commit.message))?.[1];
    if (target) targets.add(target);
    else kept.push(commit);
  }
  return kept;
}

/** A fast-forward leaves no commit, so only this clone's reflog tells a merged branch from a new, empty one. */
async function readReflogs(root: string): Promise<{ branch: string; id: string; action: string }[]> {
  const args = [
    "log",
    "--walk-reflogs",
    "--branches",
    `--max-count=${RECENT_COMMITS}`,
    "--format=%gD %H %gs",
  ];
  const entries = ((await git(root, args)) ?? "").matchAll(/^(?:refs\/heads\/)?(\S+)@\{\S+\} (\w+) (.*)$/gm);
  return [...entries].map(([, branch = "", id = "", action = ""]) => ({ branch, id, action }));
}

/** Reads all that is needed to tell whether `branches` were merged into `mains`, with at most seven git calls. */
export async function readMergeHistory(
  root: string,
  mains: Ref[],
  branches: Ref[],
  keysInBranchName: (name: string) => string[],
): Promise<MergeHistory> {
  const tipsOf = (refs: Ref[]): string[] => [...new Set(refs.map(({ commit }) => commit))];
  const [main, unmerged, reflog] = await Promise.all([
    readGraph(root, tipsOf(mains)),
    readGraph(root, tipsOf(branches), tipsOf(mains)),
    readReflogs(root),
  ]);
  const kept = withoutReverted(main);

  const fastForwards = new Map<string, string | undefined>();
  for (const { branch, id, action } of reflog) {
    const source = /^merge (?:origin\/)?(\S+): Fast-forward/.exec(action)?.[1];
    if (source && mains.some(({ name }) => name === branch)) fastForwards.set(id, source);
  }
  const citing = kept
    .filter(({ message }) => keysCitedBy(message).length > 0)
    .map(({ id, parents }) => `${id} ${parents[0]}`.trim());
  const paths = citing.length > 0 ? await changedPaths(root, citing) : undefined;
  const merges = kept.flatMap((commit) => {
    const named = MERGE_SUBJECTS.map((pattern) => pattern.exec(commit.message)?.[1]).find(Boolean);
    const source = fastForwards.get(commit.id);
    return [named, ...(source ? [source] : [])].map((name) => ({
      commit,
      name,
      keys: [...keysInBranchName(name ?? ""), ...keysFinishedBy(commit.message)],
      title: pullRequestTitle(commit),
      cites: { keys: keysCitedBy(commit.message), paths: paths?.get(commit.id)?.split("\n") ?? [] },
    }));
  });

  const ownCommits = new Map(tipsOf(branches).map((tip) => [tip, ancestry(unmerged, tip)]));
  const newestFirst = [...main.keys()];
  const ranges = [...ownCommits].flatMap(([tip, commits]) => {
    const parents = new Set(commits.flatMap((commit) => commit.parents));
    const base = parents.size > 0 && newestFirst.find((id) => parents.has(id));
    return base ? [{ tip, base }] : [];
  });
  const squashes = await findSquashes(
    root,
    ranges,
    kept.map(({ id }) => id),
  );
  const byAuthorship = new Map(kept.map(({ authorship, id }) => [authorship, id]));
  const bySecondParent = new Map(kept.map(({ parents, id }) => [parents[1], id]));

  function mergedBy({ name, commit: tip, isRemote }: Ref, commits: GraphCommit[]): string | undefined {
    if (commits.length > 0) {
      const copies = commits
        .filter(({ parents }) => parents.length === 1)
        .map(({ authorship }) => byAuthorship.get(authorship));
      return squashes.get(tip) ?? (copies.every(Boolean) ? copies[0] : undefined);
    }
    const entries = isRemote ? [] : reflog.filter(({ branch }) => branch === name);
    // A branch that was only created, and not as the copy of a remote one, has no work to merge.
    if (entries.length === 1 && !entries[0]?.action.endsWith(`/${name}`)) return undefined;
    const ownWork = entries.filter(({ action }) => /^(?:commit|rebase)/.test(action)).map(({ id }) => id);
    const hasCommitted = entries.some(({ action }) => action.startsWith("commit"));
    const isFastForward = hasCommitted && ownWork.includes(tip) && kept.some(({ id }) => id === tip);
    return bySecondParent.get(tip) ?? (isFastForward ? tip : undefined);
  }

  const work = new Map<Ref, BranchWork>();
  for (const ref of branches) {
    const commits = ownCommits.get(ref.commit) ?? [];
    work.set(ref, { ownCommits: commits, mergedBy: mergedBy(ref, commits) });
  }
  return { main, merges, work };
}
