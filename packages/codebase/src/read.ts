import type { FileAccess } from "./access/file-access.js";
import { CodebaseError, quote } from "./errors.js";
import { findDefinitions } from "./rank/definitions.js";
import { outlineOf } from "./rank/outline.js";
import { readTextFile } from "./text-file.js";
import type { Excerpt, OutlineEntry, ReadOptions } from "./types.js";

const CONVENTIONS = [
  "AGENTS.md",
  "CLAUDE.md",
  ".claude/CLAUDE.md",
  ...["", ".github/", "docs/"].flatMap((folder) =>
    [".md", ".rst", ".txt", ""].map((extension) => `${folder}CONTRIBUTING${extension}`),
  ),
];

export async function readExcerpt(
  access: FileAccess,
  path: string,
  options: ReadOptions = {},
): Promise<Excerpt> {
  const { startLine = 1, endLine = Number.MAX_SAFE_INTEGER, maxCharacters = 40_000 } = options;
  if (!Number.isInteger(startLine) || startLine < 1 || !(endLine >= startLine)) {
    throw new CodebaseError("invalid", "Lines count from 1, and the last line cannot come before the first.");
  }
  const place = access.resolve(path);
  const lines = (await readTextFile(place)).text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  if (startLine > Math.max(lines.length, 1)) {
    throw new CodebaseError("invalid", `${quote(place.path)} ends at line ${lines.length}.`);
  }

  const wanted = lines.slice(startLine - 1, endLine);
  let count = 0;
  let size = -1;
  for (const line of wanted) {
    size += line.length + 1;
    // The first line is always taken, cut if need be, so that a reader can go on from the next.
    if (size > maxCharacters && count > 0) break;
    count++;
  }
  return {
    path: place.path,
    text: wanted.slice(0, count).join("\n").slice(0, maxCharacters),
    startLine,
    endLine: startLine + count - 1,
    totalLines: lines.length,
    truncated: size > maxCharacters,
  };
}

export async function readOutline(access: FileAccess, path: string): Promise<OutlineEntry[]> {
  const place = access.resolve(path);
  const source = Buffer.from((await readTextFile(place)).text);
  return outlineOf(findDefinitions(place.path, source), source);
}

export async function readConventions(access: FileAccess, maxCharacters = 8000): Promise<Excerpt[]> {
  const excerpts: Excerpt[] = [];
  for (const path of CONVENTIONS) {
    try {
      const excerpt = await readExcerpt(access, path, { maxCharacters });
      // `CLAUDE.md` is often a link to `AGENTS.md`, or a copy.
      if (excerpt.text.trim() && !excerpts.some(({ text }) => text === excerpt.text)) excerpts.push(excerpt);
    } catch (error) {
      if (!(error instanceof CodebaseError)) throw error;
    }
  }
  return excerpts;
}
