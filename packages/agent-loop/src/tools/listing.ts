import type { Commit, RankedFile } from "@joan-agents/codebase";
import { maskSecrets } from "@joan-agents/core/internal";
import { estimateTokens } from "@joan-agents/llm";

/** Room for the line that says what was left out. */
const NOTICE_TOKENS = 40;

/** The first of `lines` that fit into `maxTokens`, with room left for a closing notice. */
export function firstLines(lines: readonly string[], maxTokens: number): string[] {
  let left = maxTokens - NOTICE_TOKENS;
  const end = lines.findIndex((line) => {
    left -= estimateTokens(`${line}\n`);
    return left < 0;
  });
  return lines.slice(0, end === -1 ? undefined : end);
}

export function numberLines(lines: readonly string[], firstNumber: number): string[] {
  return lines.map((text, index) => `${firstNumber + index}\t${text}`);
}

const MAX_FILES_IN_FOLDER = 100;

/** Paths, one a line, as deep as `maxTokens` allows. Deeper folders appear as a name and a count. */
export function fileMap(paths: readonly string[], maxTokens: number, fromDepth = 1): string {
  let lines = collapse(paths, fromDepth);
  const shown = firstLines(lines, maxTokens);
  if (shown.length < lines.length) {
    return [...shown, `[${lines.length - shown.length} more entries left out]`].join("\n");
  }
  const crowded = crowdedFolders(paths, fromDepth);
  const deepest = paths.reduce((most, path) => Math.max(most, path.split("/").length), 0);
  for (let depth = fromDepth + 1; depth <= deepest; depth++) {
    const deeper = collapse(paths, depth, crowded);
    if (firstLines(deeper, maxTokens).length < deeper.length) break;
    lines = deeper;
  }
  return lines.join("\n");
}

const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** Folders below the listed one that hold so many files, such as locales or migrations, that their names tell little. */
function crowdedFolders(paths: readonly string[], fromDepth: number): Set<string> {
  const counts = new Map<string, number>();
  for (const folder of paths.map(folderOf)) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  const isCrowded = (folder: string): boolean =>
    (counts.get(folder) ?? 0) > MAX_FILES_IN_FOLDER && folder !== "" && folder.split("/").length >= fromDepth;
  return new Set([...counts.keys()].filter(isCrowded));
}

/** Folders come first, so that a long list of files cannot crowd them out. */
function collapse(paths: readonly string[], depth: number, crowded?: Set<string>): string[] {
  const files: string[] = [];
  const folders = new Map<string, number>();
  for (const path of paths) {
    const parts = path.split("/", depth + 1);
    const isShallow = parts.length <= depth;
    const folder = isShallow ? folderOf(path) : parts.slice(0, depth).join("/");
    if (isShallow && !crowded?.has(folder)) files.push(path);
    else folders.set(folder, (folders.get(folder) ?? 0) + 1);
  }
  const counted = [...folders].map(
    ([folder, count]) => `${folder}/ (${count} file${count === 1 ? "" : "s"})`,
  );
  return [...counted, ...files];
}

/** A commit on one line: its id, date, subject and first files. */
export function commitLine({ id, date, message, files }: Commit): string {
  // It is masked first, because a secret that is cut in two is no longer recognised.
  const subject = maskSecrets(message).split("\n", 1).join("").slice(0, 200);
  return `${id.slice(0, 10)} ${date} ${subject} (${files.slice(0, 3).join(", ")}${files.length > 3 ? ", …" : ""})`;
}

/** A ranking, one file a line, with the strongest reasons. */
export function rankingText(ranked: readonly RankedFile[]): string {
  if (ranked.length === 0) return "No file matches these words.";
  const lines = ranked.map(({ path, symbols, reasons }) => {
    const evidence = [...reasons.slice(0, 2), ...(symbols.length > 0 ? [`see ${symbols.join(", ")}`] : [])];
    return `${path}: ${evidence.join("; ")}`;
  });
  return lines.join("\n");
}
