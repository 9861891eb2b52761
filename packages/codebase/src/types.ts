import type { Repository } from "@joan-agents/core";

/** Where a codebase is, and what of it stays hidden. */
export interface CodebaseOptions {
  /** The folder outside which nothing is read or written. It need not be a git repository. */
  root: string;
  /** More files to hide, as `.gitignore` patterns relative to the root. */
  exclude?: readonly string[];
  /** Where the index is kept. By default, a private folder in the user's cache. `false` keeps it in memory. */
  cacheDirectory?: string | false;
  /** `false` leaves past commits unread: there is no `history`, and ranking goes by the files alone. */
  history?: boolean;
  /** Allows the agents to quote this code on a public board that does not belong to this repository. */
  public?: boolean;
  /** Called once when git fails and ranking carries on without the history. */
  warn?(message: string): void;
}

/** Lines count from 1, and both ends are included. */
interface LineRange {
  startLine?: number;
  endLine?: number;
}

/** Some lines of a file. */
export interface Excerpt {
  path: string;
  /** The lines, joined by `\n`, without a byte-order mark. */
  text: string;
  startLine: number;
  /** The last line in `text`. Below `startLine` for an empty file. */
  endLine: number;
  totalLines: number;
  /** Whether `maxCharacters` left out some of what was asked for. */
  truncated: boolean;
}

/** Which part of a file to read. */
export interface ReadOptions extends LineRange {
  /** The excerpt ends at the last whole line that fits. Default 40,000. */
  maxCharacters?: number;
}

/** How to search. */
export interface GrepOptions {
  /** A file or a folder to search in. Default: everywhere. */
  path?: string;
  /** Only files that match this `.gitignore` pattern, such as `*.ts`. */
  glob?: string;
  /** Takes the pattern as plain text, not as a regular expression. */
  literal?: boolean;
  ignoreCase?: boolean;
  /** Default 100. */
  maxMatches?: number;
  /** By default, one file can have all the matches. */
  maxMatchesPerFile?: number;
  /** How many lines before and after each match go into `context`. At most 20. */
  context?: number;
  signal?: AbortSignal;
}

/** What a search found, in the order of paths and lines. */
export interface GrepResult {
  /** Each `text` is one line, cut to about 300 characters. */
  matches: { path: string; line: number; text: string }[];
  /** The lines around the matches, in the same form, when they were asked for. */
  context?: { path: string; line: number; text: string }[];
  /** Whether there are more matches than these. */
  truncated: boolean;
}

/** A task's text. */
export interface RankQuery {
  title: string;
  description?: string;
}

/** How much of a ranking to give. */
export interface RankOptions {
  /** Default 10. */
  top?: number;
  /** How many of the best files come with `passages`. Default 0. */
  passages?: number;
}

/** A definition in a file, with the comment above it. */
export interface OutlineEntry {
  /** With the name of the definition round it, as in `Invoice.total`. */
  name: string;
  startLine: number;
  endLine: number;
}

/** A part of a file that matches a task: a whole definition of up to 120 lines, or else the best 60 lines. */
export interface Passage {
  /** The definition that it is, or lies in. */
  name?: string;
  startLine: number;
  endLine: number;
  totalLines: number;
  /** With well-known secrets masked. */
  text: string;
}

/** A file that a task is likely to touch. */
export interface RankedFile {
  path: string;
  /** Above 0, and comparable only within one ranking. */
  score: number;
  /** Whether the text names the file or something that it defines, or quotes it. If not, they only share words. */
  named: boolean;
  /** The definitions in the file that the text names, then those whose names share words with its title. Can be empty. */
  symbols: string[];
  /** Why it was chosen, strongest first. Each is a Markdown phrase such as "defines `Invoice`". */
  reasons: string[];
  /** When asked for: all of a short file, or else its best-matching definitions, best first. */
  passages?: Passage[];
}

/** A past commit. Its message is untrusted text, and is not masked. */
export interface Commit {
  id: string;
  /** As `YYYY-MM-DD`. */
  date: string;
  message: string;
  /** The first 50 visible files that it changed. In a log, only those that match its `path` and `change`. */
  files: string[];
  /** Whether `files` leaves some out. */
  moreFiles: boolean;
}

/** Which commits to list. Each must meet all that is given. */
export interface LogOptions {
  /** A file or folder that it changed, which need not exist any more. */
  path?: string;
  /** Plain text in its message, in any letter case. */
  message?: string;
  /** Plain text that it added or removed. Only the last 2,000 commits of `path` are searched. */
  change?: string;
  /** Default 10. */
  limit?: number;
  signal?: AbortSignal;
}

/** The commits that lead to the current one, without hidden files. No program that a repository configures is run. */
export interface History {
  /** Newest first, without merges. Empty without git. */
  log(options?: LogOptions): Promise<Commit[]>;
  /** Those of the last 2,000 whose messages best match a task's text, best first: at most `limit` (10, up to 15). */
  similar(query: RankQuery, options?: { limit?: number }): Promise<Commit[]>;
  /** One commit, by its id or at least 7 characters of it. */
  commit(id: string): Promise<Commit>;
  /** A file's whole text at a commit, with `\n` line ends. */
  file(id: string, path: string): Promise<string>;
  /** A file's text before and after a commit, with `\n` line ends. `undefined` where there was no file. */
  change(id: string, path: string): Promise<{ before: string | undefined; after: string | undefined }>;
}

/** A change to one file. Text may use `\n` whatever the file's own line ends are. */
export type EditRequest =
  /** Refused when the file exists. */
  | { kind: "create"; path: string; text: string }
  /** Replaces all of a file, or creates it. */
  | { kind: "overwrite"; path: string; text: string }
  /** Refused unless `oldText` occurs exactly once. */
  | { kind: "replace"; path: string; oldText: string; newText: string };

/** An edit that has been checked but not yet made. */
export interface PreparedEdit {
  readonly path: string;
  /** The text now, with `\n` line ends, for a diff. `undefined` for a new file. */
  readonly before: string | undefined;
  /** The text afterwards, in the same form. */
  readonly after: string;
  /** Writes atomically, keeping line ends, byte-order mark and mode. Refused if the file has changed since. */
  apply(): Promise<void>;
}

/**
 * One repository, as the file access rules let the agents see it. Paths are relative to the root, with forward
 * slashes. Every call sees the files as they are at that moment.
 * A request that cannot be met rejects with a `CodebaseError`.
 */
export interface Codebase extends Repository {
  /** Absolute, with symbolic links resolved. */
  readonly root: string;
  /** Absent when it was turned off. */
  readonly history?: History;
  /** Reads a text file, or some of its lines. */
  read(path: string, options?: ReadOptions): Promise<Excerpt>;
  /** The definitions in a file, in order. They are found by the shape of their first line, so some can be missed. */
  outline(path: string): Promise<OutlineEntry[]>;
  /** Searches text files for a regular expression in ripgrep's syntax. */
  grep(pattern: string, options?: GrepOptions): Promise<GrepResult>;
  /** The files that a task most likely touches, best first: at most `top` (10), and none that match nothing. */
  rank(query: RankQuery, options?: RankOptions): Promise<RankedFile[]>;
  /** The start of each `AGENTS.md`, `CLAUDE.md` and `CONTRIBUTING` file: at most `maxCharacters` (8,000) each. */
  conventions(options?: { maxCharacters?: number }): Promise<Excerpt[]>;
  /** Checks an edit and works out its result. Nothing is written until it is applied. */
  prepareEdit(request: EditRequest): Promise<PreparedEdit>;
}
