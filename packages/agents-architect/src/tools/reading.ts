import { posix } from "node:path";
import { type Codebase, CodebaseError } from "@joan-agents/codebase";
import { maskSecrets } from "@joan-agents/core/internal";
import * as z from "zod";
import { fileMap, firstLines, rankingText } from "./listing.js";
import { defineTool, optionalText, type Toolbox } from "./tool.js";

const MAX_MATCHES = 100;
const line = z.int().min(1).nullish();

const KEY_LIKE = /[A-Za-z0-9+/=]{20}/;

/** Blanks the lines of a private key. Only the header gives one away, and a match or an excerpt may not include it. */
function keyHider(codebase: Codebase): (path: string, line: number, text: string) => Promise<string> {
  const maskedFiles = new Map<string, string[]>();
  return async (path, line, text) => {
    if (!KEY_LIKE.test(text)) return text;
    let masked = maskedFiles.get(path);
    if (!masked) {
      const file = await codebase.read(path, { maxCharacters: Number.MAX_SAFE_INTEGER });
      masked = file.text.includes("PRIVATE KEY") ? maskSecrets(file.text).split("\n") : [];
      maskedFiles.set(path, masked);
    }
    return masked[line - 1] === "" ? "" : text;
  };
}

const listFiles = defineTool({
  description: "what a folder holds.",
  args: z.object({ path: optionalText("A folder, or empty for the root") }),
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
  args: z.object({ query: z.string().trim().min(1).describe("What you are looking for, in words or names") }),
  async run({ query }, { codebase }) {
    return rankingText(await codebase.rank({ title: query }));
  },
});

const grep = defineTool({
  description:
    "matching lines, with `context` lines round each. The pattern is a regular expression without look-around; start it with `(?i)` to ignore " +
    "case. Use it to find a definition and its callers.",
  args: z.object({
    pattern: z.string().min(1).describe("A regular expression, in ripgrep's syntax"),
    path: optionalText("A file or folder to search, or empty for everywhere"),
    glob: optionalText("Only files that match, such as *.ts, or empty for all"),
    context: z.int().min(0).max(20).nullish().describe("Lines before and after each match, or null for 2"),
  }),
  async run({ pattern, path, glob, context: around }, { codebase, maxTokens, signal }) {
    const scope = { path: path || undefined, glob: glob || undefined };
    const {
      matches,
      context = [],
      truncated,
    } = await codebase.grep(pattern, {
      ...scope,
      context: around ?? 2,
      maxMatches: MAX_MATCHES,
      signal,
    });
    if (matches.length === 0) return "No line matches.";
    const hideKey = keyHider(codebase);
    const rows = [];
    for (const [found, mark] of [
      [matches, ":"],
      [context, "-"],
    ] as const) {
      for (const { path, line, text } of found)
        rows.push({ path, line, text: `${path}${mark}${line}${mark} ${await hideKey(path, line, text)}` });
    }
    const bare = rows.slice(0, matches.length).map(({ text }) => text);
    rows.sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1));
    const full = rows.map(({ text }) => text);
    // Seeing every match matters more than seeing the surroundings of the first few.
    const fits = firstLines(full, maxTokens).length === full.length;
    const shown = fits ? full : firstLines(bare, maxTokens - 20);
    const count = Math.min(shown.length, matches.length);
    if (!fits && context.length > 0) shown.push("[There was no room for context lines.]");
    if (truncated || count < matches.length) {
      shown.push(`[Matches after these ${count} were left out. Narrow the pattern, the path or the glob.]`);
    }
    return shown.join("\n");
  },
});

const readFile = defineTool({
  description: "numbered lines. In a long file, find the place with `grep` and read round it.",
  args: z.object({ path: z.string().min(1), startLine: line, endLine: line }),
  async run({ path, startLine, endLine }, { codebase, maxTokens }) {
    const range = { startLine: startLine ?? undefined, endLine: endLine ?? undefined };
    const excerpt = await codebase.read(path, { ...range, maxCharacters: maxTokens * 4 });
    if (excerpt.totalLines === 0) return `${excerpt.path} is empty.`;
    // Masked before it is numbered, since a private key spans lines.
    const hideKey = keyHider(codebase);
    const numbered: string[] = [];
    for (const text of maskSecrets(excerpt.text).split("\n")) {
      const number = excerpt.startLine + numbered.length;
      numbered.push(`${number}\t${await hideKey(excerpt.path, number, text)}`);
    }
    const fitting = firstLines(numbered, maxTokens - 40);
    const shown = fitting.length > 0 ? fitting : numbered.slice(0, 1);
    const last = excerpt.startLine + shown.length - 1;
    const lines = [`${excerpt.path}, lines ${excerpt.startLine}-${last} of ${excerpt.totalLines}`, ...shown];
    if (excerpt.truncated || last < excerpt.endLine) {
      const next = last < excerpt.totalLines ? ` Go on with startLine ${last + 1}.` : "";
      lines.push(`[The rest was left out.${next}]`);
    }
    return lines.join("\n");
  },
});

/** The tools that every request has. */
export const readingTools: Toolbox = {
  list_files: listFiles,
  find_relevant_files: findRelevantFiles,
  grep,
  read_file: readFile,
};
