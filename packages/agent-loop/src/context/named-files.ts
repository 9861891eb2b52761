// The repository's files that a task names or links, such as a specification.
import { type Codebase, CodebaseError, fileKind } from "@joan-agents/codebase";
import { asData, estimateTokens } from "@joan-agents/llm";
import { readLines } from "../tools/read-file.js";

const MAX_FILES = 5;
const MAX_TOKENS = 12_000;
/** The start of a document is not worth showing in less room than this. */
const MIN_TOKENS = 300;

/** Paths in a code block are mostly those of a log or a stack trace, which the ranking handles. */
const CODE_BLOCK = /^ *(`{3,}|~{3,})[\s\S]*?(?:^ *\1|(?![\s\S]))/gm;
/** A code span, which can hold spaces, or else a run of characters that a path or an address can have. */
const WORD = /(?<=`)[^`\n]{1,300}(?=`)|[^\s"'`<>()[\]{}|*,;]{1,2000}/g;
/** How GitHub, GitLab, Gitea and Bitbucket start the part of an address that holds a branch and a path. */
const FILE_LINK = /^https?:\/\/(?:raw\.[^/]+|.*?\/(?:blob|raw|src))\/(.+)/;

/** The paths that a word can stand for, the longest first. A link's branch can have any number of slashes. */
function pathsIn(word: string): string[] {
  const bare = word
    .replace(/[#?].*|(?::\d+)+.*|[.:!]+$/, "")
    .replace(/(?:%[0-9a-f]{2})+/gi, (escaped) => Buffer.from(escaped.replaceAll("%", ""), "hex").toString());
  const segments = FILE_LINK.exec(bare)?.[1]?.split("/");
  if (segments) return segments.slice(1).map((_, index) => segments.slice(index + 1).join("/"));
  return [bare.replace(/^(?:\.{0,2}\/)+/, "")];
}

const NOT_ALPHANUMERIC = /[^a-z0-9]+/i;

/**
 * The files whose whole path is in the text, in the order written, and the text without them. A path can hold spaces
 * and brackets, and some languages put no space around it, so it is looked for as it is.
 */
function takeWholePaths(text: string, files: readonly string[]): { found: string[]; rest: string } {
  const words = new Set(["", ...text.split(NOT_ALPHANUMERIC)]);
  const possible = files.filter(
    (file) => /[./]\w/.test(file) && file.split(NOT_ALPHANUMERIC).every((word) => words.has(word)),
  );
  const found: { file: string; at: number }[] = [];
  let rest = text;
  for (const file of possible.sort((a, b) => b.length - a.length)) {
    const literal = file.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("/", "[/\\\\]");
    const pattern = new RegExp(String.raw`(?<![a-zA-Z0-9/\\.-]|\w_)${literal}(?![./_-]?[a-zA-Z0-9])`, "g");
    const at = rest.search(pattern);
    if (at >= 0) found.push({ file, at });
    rest = rest.replace(pattern, " ".repeat(file.length));
  }
  return { found: found.sort((a, b) => a.at - b.at).map(({ file }) => file), rest };
}

/** A name without its folders counts only if one file has it. */
function findNamedFiles(text: string, files: readonly string[]): string[] {
  const byName = new Map<string, string[]>();
  for (const file of files) {
    const name = file.slice(file.lastIndexOf("/") + 1);
    byName.get(name)?.push(file) ?? byName.set(name, [file]);
  }
  const resolve = (path: string): string[] => {
    const namesakes = byName.get(path.slice(path.lastIndexOf("/") + 1)) ?? [];
    if (namesakes.includes(path)) return [path];
    const matches = namesakes.filter((file) => file.endsWith(`/${path}`));
    return matches.length === 1 ? matches : [];
  };
  const { found, rest } = takeWholePaths(text.replace(CODE_BLOCK, ""), files);
  // A plain word such as "build" is not taken for the script of that name.
  const words = new Set(rest.match(WORD)?.filter((word) => /[./]\w/.test(word)));
  return [
    ...new Set([...found, ...[...words].flatMap((word) => pathsIn(word).flatMap(resolve).slice(0, 1))]),
  ];
}

/** Gives `undefined` for a file that is not text, and for code that does not fit: the excerpts show its best parts. */
async function showFile(codebase: Codebase, path: string, maxTokens: number): Promise<string | undefined> {
  try {
    const text = await readLines(codebase, path, {}, maxTokens);
    const isCut = /\n\[The rest was left out\.[^\n]*$/.test(text);
    return isCut && isCode(path) ? undefined : asData("a file that the request names", text);
  } catch (error) {
    if (error instanceof CodebaseError) return undefined;
    throw error;
  }
}

export const isCode = (path: string): boolean => ["source", "test"].includes(fileKind(path));

/** Data blocks by path, each with a whole file if it fits. Documents come before code, since they hold requirements. */
export async function namedFiles(
  codebase: Codebase,
  text: string,
  maxTokens: number,
): Promise<Map<string, string>> {
  const paths = findNamedFiles(text, await codebase.listFiles())
    .filter((path) => fileKind(path) !== "generated")
    .sort((a, b) => Number(isCode(a)) - Number(isCode(b)));
  const blocks = new Map<string, string>();
  let left = Math.min(maxTokens, MAX_TOKENS);
  for (const path of paths.slice(0, MAX_FILES)) {
    const block = left >= MIN_TOKENS && (await showFile(codebase, path, left));
    if (!block) continue;
    blocks.set(path, block);
    left -= estimateTokens(block);
  }
  return blocks;
}
