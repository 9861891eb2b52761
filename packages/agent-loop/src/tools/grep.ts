import type { GrepResult } from "@joan-agents/codebase";
import { estimateTokens, fairShare } from "@joan-agents/llm";
import * as z from "zod";
import { firstLines } from "./listing.js";
import { keyHider } from "./private-keys.js";
import { defineTool } from "./tool.js";

const MAX_MATCHES = 100;
/** Without this, the first file with many matches would hide all the files after it. */
const MAX_MATCHES_PER_FILE = 20;
/** A search only finds places, so it gets less room than reading them does. */
const MAX_TOKENS = 3000;
/** Room for the notes that say what was left out. */
const NOTES_TOKENS = 60;

interface Row {
  line: number;
  text: string;
  isMatch: boolean;
}

const printRow = ({ line, text, isMatch }: Row): string => `${line}${isMatch ? ":" : "-"} ${text}`;

/** Gives each file an equal share of the room, and says which files were cut. */
function printMatches(files: Map<string, Row[]>, maxTokens: number): string[] {
  const sections = [...files].map(([path, rows]) => ({
    path,
    lines: rows.filter(({ isMatch }) => isMatch).map(printRow),
  }));
  const sizes = sections.map(({ path, lines }) => estimateTokens([path, ...lines].join("\n")));
  const share = fairShare(sizes, maxTokens);
  return sections.map(({ path, lines }, index) => {
    const shown = (sizes[index] ?? 0) <= share ? lines : firstLines(lines, share);
    const leftOut = lines.length - shown.length;
    return [leftOut > 0 ? `${path} [${leftOut} matches left out]` : path, ...shown].join("\n");
  });
}

async function rowsByFile(
  { matches, context = [] }: GrepResult,
  hideKey: ReturnType<typeof keyHider>,
): Promise<Map<string, Row[]>> {
  const files = new Map<string, Row[]>(matches.map(({ path }) => [path, []]));
  for (const [index, { path, line, text }] of [...matches, ...context].entries()) {
    files.get(path)?.push({ line, text: await hideKey(path, line, text), isMatch: index < matches.length });
  }
  for (const rows of files.values()) rows.sort((a, b) => a.line - b.line);
  return files;
}

export const grep = defineTool({
  description:
    "numbered matching lines, under each file's path. Use it to find a definition and its callers.",
  args: z.object({
    pattern: z
      .string()
      .min(1)
      .describe("a regular expression without look-around. Start it with `(?i)` to ignore case."),
    path: z.string().nullish().describe("a file or folder to search."),
    glob: z.string().nullish().describe("only files that match, such as `*.ts`."),
    context: z
      .int()
      .min(0)
      .max(20)
      .nullish()
      .describe("how many lines to show around each match, up to 20. The default is 2."),
  }),
  repeatable: true,
  async run({ pattern, path, glob, context }, { codebase, maxTokens, signal }) {
    const isOneFile = Boolean(path) && (await codebase.listFiles()).includes(path ?? "");
    const found = await codebase.grep(pattern, {
      path: path || undefined,
      glob: glob || undefined,
      context: context ?? 2,
      maxMatches: MAX_MATCHES,
      maxMatchesPerFile: isOneFile ? undefined : MAX_MATCHES_PER_FILE,
      signal,
    });
    if (found.matches.length === 0) return "No line matches.";

    const files = await rowsByFile(found, keyHider(codebase));
    const room = Math.min(maxTokens, MAX_TOKENS) - NOTES_TOKENS;
    let sections = [...files].map(([file, rows]) => [file, ...rows.map(printRow)].join("\n"));
    // Seeing every match matters more than seeing the surroundings of the first few.
    if (estimateTokens(sections.join("\n\n")) > room) {
      sections = printMatches(files, room);
      if (found.context?.length) sections.push("[There was no room for context lines.]");
    }
    if (found.truncated)
      sections.push("[More matches were left out. Narrow the pattern, the path or the glob.]");
    return sections.join("\n\n");
  },
});
