// Finds the branch that is checked out, and its merge base.
import { posix } from "node:path";
import type { DiffOptions } from "@joan-agents/core";
import { inputError, quote } from "../errors.js";
import { git, gitBytes } from "./run.js";
import { hasCommit } from "./state.js";

const MAIN_BRANCHES = ["main", "master", "trunk", "develop"];
const OWN_REMOTE = /^refs\/remotes\/(?:origin|upstream)\//;

export interface Ref {
  /** Without the remote's name. */
  name: string;
  commit: string;
  isCheckedOut: boolean;
  isMain: boolean;
  isRemote: boolean;
}

/** Local branches, then remote ones. */
export async function listRefs(root: string): Promise<Ref[]> {
  const format = "--format=%(HEAD)%00%(objectname)%00%(refname)%00%(symref)";
  const listing = await git(root, ["for-each-ref", format, "refs/heads", "refs/remotes"]);
  if (listing === undefined) {
    throw await inputError(
      `${root} is not in a git repository, or git is not installed. A branch is compared by git: run this in a clone.`,
    );
  }
  const nameOf = (ref = ""): string => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, "");
  const rows = listing.split("\n").flatMap((line) => (line ? [line.split("\0")] : []));
  const defaults = rows.flatMap(([, , ref, target]) => (nameOf(ref) === "HEAD" ? nameOf(target) : []));
  const refs = rows
    .map(([mark, commit = "", ref = ""]) => ({ ref, name: nameOf(ref), commit, isCheckedOut: mark === "*" }))
    .filter(({ name }) => name !== "HEAD");
  const named = refs.filter(({ name }) => [...defaults, ...MAIN_BRANCHES].includes(name));
  // Contributors often work on their fork's main branch. That is work to review, and must not pass for the base.
  const ours = named.filter(({ ref }) => OWN_REMOTE.test(ref));
  const localCopies = named.filter(
    ({ ref, name }) => ref.startsWith("refs/heads/") && ours.some((each) => each.name === name),
  );
  const mains = ours.length > 0 ? [...ours, ...localCopies] : named;
  return refs.map((each) => ({
    ...each,
    isMain: mains.includes(each),
    isRemote: each.ref.startsWith("refs/remotes/"),
  }));
}

async function commitOf(root: string, revision: string): Promise<string | undefined> {
  if (!/^[^-\0][^\0]*$/.test(revision)) return undefined;
  return (await git(root, ["rev-parse", "--verify", "--quiet", `${revision}^{commit}`]))?.trim();
}

export async function currentBranches(root: string): Promise<string[]> {
  const refs = await listRefs(root);
  const checkedOut = refs.find(({ isCheckedOut }) => isCheckedOut);
  if (checkedOut) return [checkedOut.name];
  const head = await commitOf(root, "HEAD");
  return [...new Set(refs.filter(({ commit }) => commit === head).map(({ name }) => name))];
}

async function noBase(root: string, cause: string, remedy: string): Promise<Error> {
  const isShallow = (await git(root, ["rev-parse", "--is-shallow-repository"]))?.trim() === "true";
  return inputError(
    isShallow
      ? `${cause}, so there is no merge base. This is a shallow clone: fetch the base branch with ` +
          "`git fetch --unshallow`, or check out with `fetch-depth: 0` in CI."
      : `${cause}, so there is no merge base. ${remedy}`,
  );
}

/** The commits that the work may have branched from. */
async function baseCandidates(
  root: string,
  refs: Ref[],
  head: string,
  options: DiffOptions,
): Promise<string[]> {
  const { base, branch, fallbackBase } = options;
  if (base !== undefined) {
    // A checkout in CI often has the base only as a remote branch.
    const commit = (await commitOf(root, base)) ?? refs.find(({ name }) => name === base)?.commit;
    if (commit) return [commit];
    throw await noBase(root, `Git does not know ${quote(base)}`, "Fetch it, or correct --base.");
  }
  const mains = refs.filter(({ isMain }) => isMain);
  const isOnMain = !branch && mains.some(({ isCheckedOut }) => isCheckedOut);
  if (mains.length > 0 && !isOnMain) return mains.map(({ commit }) => commit);
  if (fallbackBase && (await hasCommit(root, fallbackBase))) return [fallbackBase];
  if (isOnMain && !fallbackBase) return [head];
  const cause = isOnMain
    ? "The commit that was planned against is not here"
    : "The repository has no main branch";
  throw await noBase(root, cause, "Name the base with --base.");
}

/** The work's newest commit, and its merge base. With several main branches, the most recent merge base is used. */
export async function findRange(root: string, options: DiffOptions): Promise<{ base: string; head: string }> {
  const { branch } = options;
  const refs = await listRefs(root);
  const ref = refs.find(({ name, isCheckedOut }) => (branch ? name === branch : isCheckedOut));
  if (branch && !ref) throw await inputError(`There is no branch ${quote(branch)}. Fetch it first.`);
  const head = ref?.commit ?? (await commitOf(root, "HEAD"));
  if (!head) throw await inputError("The repository has no commit to compare with. Commit the base first.");

  const candidates = await baseCandidates(root, refs, head, options);
  const base = (await git(root, ["merge-base", head, ...candidates]))?.trim();
  if (base) return { base, head };
  throw await noBase(root, "The branch shares no commit with its base", "Name another with --base.");
}

/** The commit at which the checked-out work left its base. Paths are relative to the folder that it was opened at. */
export interface MergeBase {
  commit: string;
  /** A file as it was there, following symbolic links. */
  read(path: string): Promise<Buffer | undefined>;
}

/** Rejects with an `InputError` when there is no merge base. On a main branch, it is the current commit. */
export async function openMergeBase(folder: string, base?: string): Promise<MergeBase> {
  const { base: commit } = await findRange(folder, { base });
  const prefix = (await git(folder, ["rev-parse", "--show-prefix"]))?.trim() ?? "";
  return {
    commit,
    async read(path) {
      const input = `${commit}:${posix.join(prefix, path)}\n`;
      const output = await gitBytes(folder, ["cat-file", "--batch=%(objecttype)", "--follow-symlinks"], {
        input,
      });
      return output?.toString("latin1", 0, 5) === "blob\n" ? output.subarray(5, -1) : undefined;
    },
  };
}

/** Whether git tracks a file, or any file in a folder. */
export async function isTracked(folder: string, path: string): Promise<boolean> {
  return Boolean(await git(folder, ["ls-files", "--", path]));
}
