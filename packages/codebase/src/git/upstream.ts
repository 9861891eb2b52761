// The remote branch that the checked-out branch tracks.
import type { Upstream } from "@joan-agents/core";
import type { FileAccess } from "../access/file-access.js";
import { COMMIT_ID, git } from "./run.js";
import { changedSince } from "./state.js";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface TrackedBranch {
  /** Such as `origin/main`. */
  name: string;
  /** Such as `refs/remotes/origin/main`. */
  ref: string;
  remote: string;
  /** Its name on the remote, such as `refs/heads/main`. */
  remoteRef: string;
}

const FETCH_TIME_LIMIT_MS = 120_000;

/** Gives `undefined` without git, on a detached HEAD, and for a branch that tracks no remote one. */
export async function trackedBranch(root: string): Promise<TrackedBranch | undefined> {
  const format = "--format=%(HEAD) %(upstream) %(upstream:remotename) %(upstream:remoteref)";
  const listing = await git(root, ["for-each-ref", format, "refs/heads"]);
  const [, ref, name, remote, remoteRef] =
    /^\* (refs\/remotes\/(\S+)) (\S+) (\S+)$/m.exec(listing ?? "") ?? [];
  return ref && name && remote && remoteRef ? { name, ref, remote, remoteRef } : undefined;
}

export async function upstream(root: string): Promise<Upstream | undefined> {
  const tracked = await trackedBranch(root);
  const count = tracked && (await git(root, ["rev-list", "--count", `HEAD..${tracked.ref}`, "--"]));
  return tracked && count ? { name: tracked.name, behind: Number(count) } : undefined;
}

/** Updates one remote-tracking branch and nothing else, and tells whether that worked. It never asks for a password. */
export async function fetchBranch(
  root: string,
  { ref, remote, remoteRef }: TrackedBranch,
  { env, signal }: { env: Environment; signal?: AbortSignal },
): Promise<boolean> {
  const flags = [
    "--quiet",
    "--no-tags",
    "--no-prune",
    "--no-recurse-submodules",
    "--no-write-fetch-head",
    "--no-auto-gc",
  ];
  // A partial clone would otherwise fetch the commits without their files.
  const args = ["fetch", ...flags, "--no-filter", "--", remote, `+${remoteRef}:${ref}`];
  const own = Object.entries(env).filter(
    ([name]) => !/^GIT_(?:DIR|COMMON_DIR|WORK_TREE|INDEX_FILE)$/.test(name),
  );
  const noPrompts = {
    GIT_TERMINAL_PROMPT: "0",
    GCM_INTERACTIVE: "never",
    SSH_ASKPASS: "false",
    SSH_ASKPASS_REQUIRE: "force",
  };
  const options = {
    env: { ...Object.fromEntries(own), ...noPrompts },
    signal,
    timeoutMs: FETCH_TIME_LIMIT_MS,
  };
  return (await git(root, args, options).catch(() => undefined)) !== undefined;
}

/** The upstream, and the remote's default branch if the plan was made from it, as it usually is for a task's own branch. */
async function refsToCompare(root: string, commit: string): Promise<string[]> {
  const tracked = await trackedBranch(root);
  if (!tracked) return ["refs/remotes/origin/HEAD"];
  const defaultBranch = `refs/remotes/${tracked.remote}/HEAD`;
  const hasCommit = (await git(root, ["merge-base", "--is-ancestor", commit, defaultBranch])) !== undefined;
  return hasCommit ? [tracked.ref, defaultBranch] : [tracked.ref];
}

/** Those of `paths` that the remote has changed since `commit`, by what was last fetched. */
async function changedUpstream(access: FileAccess, commit: string, paths: string[]): Promise<string[]> {
  const targets = paths.flatMap((path) => access.tryResolve(path)?.target || []);
  if (targets.length === 0 || !COMMIT_ID.test(commit)) return [];
  const flags = ["--name-only", "-z", "--relative", "--no-renames", "--no-ext-diff", "--no-textconv"];
  const changed: string[] = [];
  for (const ref of await refsToCompare(access.root, commit)) {
    // Comparing from the merge base leaves out what the planner had and the remote does not have yet.
    const output = await git(access.root, ["diff", ...flags, `${commit}...${ref}`, "--", ...targets]);
    changed.push(...(output?.split("\0") ?? []));
  }
  return paths.filter((path) => changed.includes(access.tryResolve(path)?.target || path));
}

/** Like `changedSince`, but a change that was fetched and not yet pulled counts too. */
export async function changedHereOrUpstream(
  access: FileAccess,
  commit: string,
  paths: string[],
): Promise<string[] | undefined> {
  const here = await changedSince(access, commit, paths);
  if (!here) return undefined;
  const changed = new Set([...here, ...(await changedUpstream(access, commit, paths))]);
  return [...new Set(paths)].filter((path) => changed.has(path));
}
