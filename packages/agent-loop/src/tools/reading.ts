import { posix } from "node:path";
import { CodebaseError } from "@joan-agents/codebase";
import * as z from "zod";
import { grep } from "./grep.js";
import { fileMap, rankingText } from "./listing.js";
import { readFile } from "./read-file.js";
import { defineTool, type Toolbox } from "./tool.js";

const listFiles = defineTool({
  description: "what a folder holds, by default the root.",
  args: z.object({ path: z.string().nullish() }),
  repeatable: true,
  async run({ path }, { codebase, maxTokens }) {
    const all = await codebase.listFiles();
    const folder = posix.normalize(`${path || "."}/`);
    if (folder === "./" || folder === "/") return fileMap(all, maxTokens) || "The repository has no files.";
    const inside = all.filter((file) => `${file}/`.startsWith(folder));
    if (inside.length === 0) {
      throw new CodebaseError(
        "not-found",
        `There is nothing to list at ${path}: it is missing, or hidden from you.`,
      );
    }
    return fileMap(inside, maxTokens, folder.split("/").length);
  },
});

const findRelevantFiles = defineTool({
  description: "the files that best match some words. Use it when you do not know the names.",
  args: z.object({ query: z.string().trim().min(1) }),
  repeatable: true,
  async run({ query }, { codebase }) {
    return rankingText(await codebase.rank({ title: query }));
  },
});

/** The tools that read the files as they are now. */
export const readingTools: Toolbox = {
  list_files: listFiles,
  find_relevant_files: findRelevantFiles,
  grep,
  read_file: readFile,
};
