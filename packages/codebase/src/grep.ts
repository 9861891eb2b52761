import { spawn } from "node:child_process";
import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { type Entry, type FileAccess, statsOf } from "./access/file-access.js";
import { matcherOf } from "./access/ignore-rules.js";
import { CodebaseError, failure, quote } from "./errors.js";
import { isBinary, MAX_SEARCHED_BYTES, SNIFFED_BYTES } from "./text-file.js";
import type { GrepOptions, GrepResult } from "./types.js";

type Match = GrepResult["matches"][number];

const MAX_PATTERN_LENGTH = 2000;
const TIME_LIMIT_MS = 30_000;
/** How many characters of paths go on one command line. */
const BATCH_LENGTH = process.platform === "win32" ? 24_000 : 60_000;

/** Ripgrep is given the list of files to search, so the file access rules are never left to it. */
export async function grep(
  access: FileAccess,
  entries: readonly Entry[],
  pattern: string,
  options: GrepOptions = {},
): Promise<GrepResult> {
  if (pattern === "" || pattern.length > MAX_PATTERN_LENGTH || /[\0\n]/.test(pattern)) {
    throw new CodebaseError("invalid", "A pattern is one line of 1 to 2,000 characters.");
  }
  const limit = Math.max(1, Math.floor(options.maxMatches ?? 100));
  const fileLimit = Math.min(limit, Math.max(1, Math.floor(options.maxMatchesPerFile ?? limit)));
  const around = Math.min(20, Math.max(0, Math.floor(options.context ?? 0)));
  const flags = [
    `--context=${around}`,
    ...["--no-config", "--threads=1", "--text", "--crlf", "--no-messages", "--color=never"],
    ...["--with-filename", "--no-heading", "--null", "--line-number", "--path-separator=/"],
    ...["--max-columns=300", "--max-columns-preview", `--max-count=${Math.min(fileLimit + 1, 2 ** 31)}`],
    ...(options.literal ? ["--fixed-strings"] : []),
    options.ignoreCase ? "--ignore-case" : "--case-sensitive",
    // As its own argument, since `--regexp==x` would lose the first `=`.
    ...["--regexp", pattern, "--"],
  ];
  const timeout = AbortSignal.timeout(TIME_LIMIT_MS);
  const signal = options.signal ? AbortSignal.any([options.signal, timeout]) : timeout;

  const matches: Match[] = [];
  const context: Match[] = [];
  /** By path: how many matches were kept, and the line of the last one. */
  const kept = new Map<string, { count: number; line: number }>();
  let truncated = false;
  const result = (): GrepResult => {
    if (around === 0) return { matches, truncated };
    // The last lines read from a file may lead up to a match that was left out.
    const isNearMatch = ({ path, line }: Match): boolean =>
      line <= (kept.get(path)?.line ?? -around) + around;
    return { matches, context: context.filter(isNearMatch), truncated };
  };
  const isText = new Map<string, boolean>();
  try {
    for (const batch of batches(access.root, filesToSearch(access, entries, options))) {
      for await (const { isMatch, ...match } of ripgrep(access.root, [...flags, ...batch], signal)) {
        const { path, line } = match;
        if (!isText.has(path)) isText.set(path, isVisibleText(access, path));
        if (!isText.get(path)) continue;
        const count = kept.get(path)?.count ?? 0;
        if (!isMatch) context.push(match);
        else if (matches.length < limit && count < fileLimit) {
          matches.push(match);
          kept.set(path, { count: count + 1, line });
        } else truncated = true;
        if (truncated && isMatch && matches.length === limit) return result();
      }
    }
  } catch (error) {
    options.signal?.throwIfAborted();
    if (timeout.aborted) throw new CodebaseError("failed", "The search took too long. Search in one folder.");
    throw failure("run ripgrep", error);
  }
  return result();
}

function filesToSearch(
  access: FileAccess,
  entries: readonly Entry[],
  { path = "", glob }: GrepOptions,
): string[] {
  const { target, stats } = access.resolve(path);
  if (!stats) throw new CodebaseError("not-found", `There is no file or folder ${quote(path)}.`);
  if (stats.isFile() && stats.size > MAX_SEARCHED_BYTES) {
    throw new CodebaseError(
      "not-text",
      `${quote(path)} is larger than 1 MiB, the limit for searching a file.`,
    );
  }
  const wanted = glob ? globMatcher(glob) : () => true;
  return entries
    .filter(({ isLink }) => !isLink)
    .map((entry) => entry.path)
    .filter((file) => (target === "" || file === target || file.startsWith(`${target}/`)) && wanted(file));
}

/** Also takes what ripgrep's users expect: one `{a,b}` group, and a leading `!` for "all but". */
function globMatcher(glob: string): (path: string) => boolean {
  if (glob.length > 200 || (glob.match(/\*+/g)?.length ?? 0) > 5) {
    throw new CodebaseError("invalid", "A glob has at most 200 characters and 5 wildcards.");
  }
  const negated = glob.startsWith("!");
  const body = glob.slice(negated ? 1 : 0).replace(/^\.\//, "/");
  const group = /\{([^{}]*)\}/.exec(body);
  const matcher = matcherOf(
    group?.[1]?.split(",").map((each) => body.replace(group[0], () => each)) ?? [body],
  );
  return (path) => matcher.ignores(path) !== negated;
}

function* batches(root: string, files: string[]): Generator<string[]> {
  let batch: string[] = [];
  let length = 0;
  for (const file of files) {
    if ((statsOf(join(root, file))?.size ?? Infinity) > MAX_SEARCHED_BYTES) continue;
    // Without the prefix, a file named `-` would mean standard input.
    batch.push(`./${file}`);
    length += file.length + 3;
    if (length > BATCH_LENGTH) {
      yield batch;
      batch = [];
      length = 0;
    }
  }
  if (batch.length > 0) yield batch;
}

async function* ripgrep(
  cwd: string,
  args: string[],
  signal: AbortSignal,
): AsyncGenerator<Match & { isMatch: boolean }> {
  // Loaded here, so that all else works on a platform that has no ripgrep build.
  const { rgPath } = await import("@vscode/ripgrep");
  const child = spawn(rgPath, args, {
    cwd,
    env: {},
    signal,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  const ended = new Promise<Error | number | null>((resolve) =>
    child.on("error", resolve).on("close", resolve),
  );
  let errorOutput = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    errorOutput = (errorOutput + text).slice(-1000);
  });
  try {
    let rest = "";
    for await (const text of child.stdout.setEncoding("utf8")) {
      const lines = (rest + text).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) {
        const [, path, number, mark, content = ""] = /^\.\/([^\0]+)\0(\d+)([:-])(.*?)\r?$/s.exec(line) ?? [];
        if (path) yield { path, line: Number(number), text: content, isMatch: mark === ":" };
      }
    }
    const outcome = await ended;
    if (outcome instanceof Error) throw outcome;
    if (outcome === null) throw new CodebaseError("failed", "The search was stopped before it ended.");
    // Unreadable files are silenced, so a message on standard error is about the pattern.
    if (errorOutput) {
      const cause = /^error: (.+)/m.exec(errorOutput)?.[1] ?? errorOutput.trim().replace(/^rg: /, "");
      throw new CodebaseError(
        "invalid",
        `The pattern is not valid: ${cause}. Escape it, or search for plain text.`,
      );
    }
  } finally {
    child.kill();
  }
}

/** Checks access again, because the rules may have changed since the files were listed. */
function isVisibleText(access: FileAccess, path: string): boolean {
  const file = access.tryResolve(path)?.absolute;
  if (file === undefined) return false;
  const start = Buffer.alloc(SNIFFED_BYTES);
  const descriptor = openSync(file, "r");
  try {
    return !isBinary(start.subarray(0, readSync(descriptor, start)));
  } finally {
    closeSync(descriptor);
  }
}
