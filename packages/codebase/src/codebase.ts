import { realpathSync } from "node:fs";
import { prepareEdit } from "./edit.js";
import { Fence, isVacant, statsOf } from "./fence/fence.js";
import { branches, changedSince, head } from "./git.js";
import { grep } from "./grep.js";
import { coalesced } from "./pacing.js";
import { openIndex } from "./rank/file-index.js";
import { rank } from "./rank/rank.js";
import { readConventions, readExcerpt } from "./read.js";
import type { Codebase, CodebaseOptions } from "./types.js";

/** Opens a folder as a codebase. Nothing is read or indexed until it is asked for. */
export async function openCodebase(options: CodebaseOptions): Promise<Codebase> {
  if (!statsOf(options.root)?.isDirectory()) {
    // Core brings its parsers along, which take longer to load than a ranking takes.
    const { InputError } = await import("@joan-agents/core");
    throw new InputError(
      `${options.root} is not a folder. Give the folder that holds the source code as the root.`,
    );
  }
  const root = realpathSync.native(options.root);
  const fence = new Fence(root, options.exclude ?? []);
  const walk = coalesced(() => fence.walk());
  const index = openIndex(root, options.cacheDirectory);
  const indexedFiles = coalesced(() => index.refresh(walk));

  return {
    root,
    rank: async (query, { top = 10 } = {}) => rank(root, await indexedFiles(), query, top),
    listFiles: async () => (await walk()).map(({ path }) => path),
    async canCreate(path) {
      const place = fence.tryAdmit(path);
      return place?.path === path && isVacant(place);
    },
    read: (path, range) => readExcerpt(fence, path, range),
    conventions: (limits) => readConventions(fence, limits?.maxCharacters),
    grep: async (pattern, how) => grep(fence, await walk(), pattern, how),
    prepareEdit: (request) => prepareEdit(fence, request),
    head: () => head(root),
    branches: () => branches(root),
    changedSince: (commit, paths) => changedSince(fence, commit, paths),
  };
}
