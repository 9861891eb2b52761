import { realpathSync } from "node:fs";
import { InputError } from "@joan-agents/core";
import { Fence, isVacant, statsOf } from "./fence/fence.js";
import { shared } from "./pacing.js";
import { openIndex } from "./rank/file-index.js";
import { rank } from "./rank/rank.js";
import type { Codebase, CodebaseOptions } from "./types.js";

/** Opens a folder as a codebase. Nothing is read or indexed until it is asked for. */
export async function openCodebase(options: CodebaseOptions): Promise<Codebase> {
  if (!statsOf(options.root)?.isDirectory()) {
    throw new InputError(
      `${options.root} is not a folder. Give the folder that holds the source code as the root.`,
    );
  }
  const root = realpathSync.native(options.root);
  const fence = new Fence(root, options.exclude ?? []);
  const walk = shared(() => fence.walk());
  const index = openIndex(root, options.cacheDirectory);
  const indexedFiles = shared(async () => index.refresh(await walk()));

  // Ranking has to start fast, so the rest is loaded when it is first used.
  return {
    root,
    rank: async (query, { top = 10 } = {}) => rank(root, await indexedFiles(), query, top),
    listFiles: async () => (await walk()).map(({ path }) => path),
    async canCreate(path) {
      const place = fence.tryAdmit(path);
      return place?.path === path && isVacant(place);
    },
    read: async (path, range) => (await import("./read.js")).readExcerpt(fence, path, range),
    conventions: async (limits) => (await import("./read.js")).readConventions(fence, limits?.maxCharacters),
    grep: async (pattern, how) => (await import("./grep.js")).grep(fence, await walk(), pattern, how),
    prepareEdit: async (request) => (await import("./edit.js")).prepareEdit(fence, request),
    head: async () => (await import("./git.js")).head(root),
    branches: async () => (await import("./git.js")).branches(root),
    changedSince: async (commit, paths) => (await import("./git.js")).changedSince(fence, commit, paths),
  };
}
