import { type Codebase, CodebaseError, type OutlineEntry } from "@joan-agents/codebase";
import { maskSecrets } from "@joan-agents/core/internal";
import * as z from "zod";
import { firstLines, numberLines } from "./listing.js";
import { keyHider } from "./private-keys.js";
import { defineTool } from "./tool.js";

/** A name can have several definitions, such as a Rust type and its `impl` blocks. */
const MAX_DEFINITIONS = 5;
/** Room for the line that names the file. */
const TITLE_TOKENS = 40;

/** Numbered lines of a file, with secrets masked. If they do not all fit, the last line says where to go on. */
export async function readLines(
  codebase: Codebase,
  path: string,
  range: { startLine?: number; endLine?: number },
  maxTokens: number,
): Promise<string> {
  const excerpt = await codebase.read(path, { ...range, maxCharacters: maxTokens * 4 });
  if (excerpt.totalLines === 0) return `${excerpt.path} is empty.`;
  const hideKey = keyHider(codebase);
  const masked: string[] = [];
  // The text is masked before it is numbered, because a private key spans lines.
  for (const text of maskSecrets(excerpt.text).split("\n")) {
    masked.push(await hideKey(excerpt.path, excerpt.startLine + masked.length, text));
  }
  const numbered = numberLines(masked, excerpt.startLine);
  const fitting = firstLines(numbered, maxTokens - TITLE_TOKENS);
  const shown = fitting.length > 0 ? fitting : numbered.slice(0, 1);
  const last = excerpt.startLine + shown.length - 1;
  const lines = [`${excerpt.path}, lines ${excerpt.startLine}-${last} of ${excerpt.totalLines}`, ...shown];
  if (excerpt.truncated || last < excerpt.endLine) {
    const next = last < excerpt.totalLines ? ` Go on with startLine ${last + 1}.` : "";
    lines.push(`[The rest was left out.${next}]`);
  }
  return lines.join("\n");
}

function printOutline(outline: OutlineEntry[], maxTokens: number): string {
  if (outline.length === 0) return "No definition was recognised in this file. Read it by lines.";
  const lines = outline.map(({ name, startLine, endLine }) => `${startLine}-${endLine} ${name}`);
  const shown = firstLines(lines, maxTokens);
  return [...shown, ...(shown.length < lines.length ? ["[The rest was left out.]"] : [])].join("\n");
}

async function readDefinition(
  codebase: Codebase,
  path: string,
  wanted: string,
  maxTokens: number,
): Promise<string> {
  const outline = await codebase.outline(path);
  const dotted = wanted.replace(/::|#/g, ".").replace(/\(\)$/, "");
  const found = outline.filter(({ name }) => `.${name}`.endsWith(`.${dotted}`)).slice(0, MAX_DEFINITIONS);
  if (found.length === 0) {
    const known = printOutline(outline, maxTokens / 2);
    throw new CodebaseError(
      "not-found",
      `No definition of ${wanted} was found in ${path}. Its outline:\n${known}`,
    );
  }
  const texts = await Promise.all(
    found.map((range) => readLines(codebase, path, range, maxTokens / found.length)),
  );
  return texts.join("\n\n");
}

const lineNumber = z.int().min(1).nullish();

export const readFile = defineTool({
  description: "numbered lines of a file. In a long file, get the outline or read one definition.",
  args: z.object({
    path: z.string().min(1),
    definition: z
      .string()
      .trim()
      .nullish()
      .describe("a function, class or type to read whole, such as `Invoice.total`."),
    outline: z.boolean().nullish().describe("`true` lists the file's definitions and their lines."),
    startLine: lineNumber,
    endLine: lineNumber,
  }),
  repeatable: true,
  async run({ path, definition, outline, startLine, endLine }, { codebase, maxTokens }) {
    if (definition) return readDefinition(codebase, path, definition, maxTokens);
    if (outline) return printOutline(await codebase.outline(path), maxTokens);
    return readLines(
      codebase,
      path,
      { startLine: startLine ?? undefined, endLine: endLine ?? undefined },
      maxTokens,
    );
  },
});
