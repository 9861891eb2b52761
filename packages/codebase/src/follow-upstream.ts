import { promises as fs } from "node:fs";
import { join } from "node:path";
import { excludeRulesOf } from "./access/ignore-rules.js";
import { checkoutOf } from "./checkout.js";
import { openCodebase } from "./codebase.js";
import { git } from "./git/run.js";
import { type ScratchCheckout, scratchCheckout } from "./git/scratch-checkout.js";
import { type Environment, fetchBranch, type TrackedBranch, trackedBranch } from "./git/upstream.js";
import { coalesced } from "./pacing.js";
import type { Codebase, CodebaseOptions } from "./types.js";

/** Where the checkout is, and how to fetch for it. */
export interface FollowOptions extends CodebaseOptions {
  /** The environment of `git fetch`, which needs the user's credentials and proxy. */
  env: Environment;
  /** Ends a fetch that is under way. */
  signal?: AbortSignal;
}

/** A codebase that reads the newest code of a checkout's upstream. */
export interface FollowingCodebase extends Codebase {
  /** Removes the temporary copy. */
  close(): Promise<void>;
}

/** How long reads go on without a fetch, and how long a fetch that failed is not tried again. */
const FETCH_INTERVAL_MS = 60_000;

/** A file that the user's checkout hides by rules that were never committed stays hidden in the copy. */
async function copyIgnoreRules(source: string, copy: string): Promise<void> {
  const args = ["ls-files", "-z", "--full-name", "--cached", "--ignored", "--exclude-standard"];
  const hidden = ((await git(source, args)) ?? "").split("\0").filter(Boolean);
  const patterns = hidden.map((path) => `/${path.replace(/[\\*?[\]]/g, "\\$&")}`);
  const file = join(checkoutOf(copy)?.gitFolder ?? copy, "info/exclude");
  await fs.writeFile(file, [...excludeRulesOf(source), ...patterns].join("\n"));
}

/**
 * Opens a checkout for a process that runs for a long time. It fetches the checked-out branch's upstream, and reads a
 * temporary copy of that, so the user's files, index and branches never change. Without an upstream it reads the files.
 */
export async function followUpstream({ env, signal, ...options }: FollowOptions): Promise<FollowingCodebase> {
  const local = await openCodebase(options);
  const { root } = local;
  let copy: { checkout: ScratchCheckout; codebase: Codebase } | undefined;
  let current = Promise.resolve(local);
  let refreshedAt = 0;
  let failedAt = 0;

  async function removeCopy(): Promise<void> {
    await copy?.checkout.remove();
    copy = undefined;
  }

  async function openCopy({ name, ref }: TrackedBranch): Promise<Codebase> {
    try {
      if (!copy) {
        const checkout = await scratchCheckout(root);
        await fs.mkdir(checkout.root, { recursive: true });
        copy = {
          checkout,
          codebase: await openCodebase({ ...options, root: checkout.root, cacheDirectory: false }),
        };
      }
      await copyIgnoreRules(root, copy.checkout.root);
      await copy.checkout.moveTo(ref);
      return copy.codebase;
    } catch (error) {
      options.warn?.(
        `Cannot make a copy of ${name}, so the agents read the files in ${root}. ${(error as Error).message}`,
      );
      await removeCopy();
      return local;
    }
  }

  const refresh = coalesced(async () => {
    const tracked = await trackedBranch(root);
    const mayFetch = tracked && Date.now() - failedAt >= FETCH_INTERVAL_MS;
    if (mayFetch && !(await fetchBranch(root, tracked, { env, signal }))) {
      signal?.throwIfAborted();
      failedAt = Date.now();
      options.warn?.(
        `Cannot fetch ${tracked.name}, so plans may be made from old code. Run \`git fetch\` in ${root} to see why. ` +
          "It must work without asking for a password.",
      );
    }
    // The root may be a folder that the upstream does not have, such as one that git ignores.
    const hasRoot = tracked && (await git(root, ["cat-file", "-e", `${tracked.ref}:./`])) !== undefined;
    current = hasRoot ? openCopy(tracked) : Promise.resolve(local);
    refreshedAt = Date.now();
    return current;
  });
  const recent = (): Promise<Codebase> =>
    Date.now() - refreshedAt < FETCH_INTERVAL_MS ? current : refresh();
  const history = async () => (await recent()).history as NonNullable<Codebase["history"]>;

  return {
    ...local,
    // A plan starts by asking for the commit, and a hand-over by asking what has changed. Both always fetch.
    head: async () => (await refresh()).head(),
    changedSince: async (...args) => (await refresh()).changedSince(...args),
    upstream: async () => (await recent()).upstream?.(),
    hasCommit: async (id) => (await (await recent()).hasCommit?.(id)) ?? false,
    uncommitted: async (paths) => (await (await recent()).uncommitted?.(paths)) ?? [],
    listFiles: async () => (await recent()).listFiles(),
    canCreate: async (path) => (await recent()).canCreate(path),
    read: async (...args) => (await recent()).read(...args),
    outline: async (path) => (await recent()).outline(path),
    grep: async (...args) => (await recent()).grep(...args),
    rank: async (...args) => (await recent()).rank(...args),
    conventions: async (...args) => (await recent()).conventions(...args),
    history: local.history && {
      log: async (...args) => (await history()).log(...args),
      similar: async (...args) => (await history()).similar(...args),
      commit: async (id) => (await history()).commit(id),
      file: async (...args) => (await history()).file(...args),
      change: async (...args) => (await history()).change(...args),
    },
    close: () => current.then(removeCopy),
  };
}
