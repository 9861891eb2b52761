// A project's local files are in `.joan-agents/`, which `git clean -x` deletes and each worktree has for itself. So
// the board and the journal are kept in git's own folder, and `.joan-agents/` has links to them.
import {
  appendFileSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { checkoutOf } from "@joan-agents/codebase/checkout";
import type { Project } from "./project.js";

type Warn = (message: string) => void;

const BOARD = "board.db";
const JOURNAL = "journal.jsonl";
/** SQLite keeps the latest writes in these files, beside the database. */
const BOARD_LOGS = ["-wal", "-shm"];

const linkStats = (path: string) => lstatSync(path, { throwIfNoEntry: false });

function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => statSync(path, { throwIfNoEntry: false, bigint: true }));
  return first !== undefined && first.ino === second?.ino && first.dev === second.dev;
}

/**
 * The folder that all worktrees share, and the main worktree's `.joan-agents/`. There is none outside git, or where
 * the user has put `.joan-agents/` on storage of their own with a mount or a link.
 */
function sharedFolders(stateDirectory: string): { shared: string; main: string } | undefined {
  const directory = realpathSync(dirname(stateDirectory));
  const checkout = checkoutOf(directory);
  const own = lstatSync(stateDirectory);
  if (!checkout || own.isSymbolicLink() || own.dev !== statSync(directory).dev) return undefined;
  const { top, gitFolder, mainTop = top } = checkout;
  if (!existsSync(join(gitFolder, "HEAD"))) return undefined;
  const prefix = relative(top, directory);
  const shared = join(gitFolder, "joan-agents", prefix);
  try {
    mkdirSync(shared, { recursive: true });
  } catch {
    // The git folder is read-only, so the files stay where they are.
    return undefined;
  }
  return { shared, main: join(mainTop, prefix, basename(stateDirectory)) };
}

/** Makes a link under a temporary name, and lets `finish` prepare before the link replaces `path` in one step. */
function replaceWithLink(path: string, link: (temporary: string) => void, finish?: () => void): void {
  const temporary = `${path}.${process.pid}.link`;
  try {
    link(temporary);
    finish?.();
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

const symbolicLinkTo = (target: string) => (path: string) =>
  symlinkSync(relative(realpathSync(dirname(path)), target), path);

/** Like `linkSync`, but another process may have done it already, or finished the whole move. */
function hardLink(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch (error) {
    if (!["EEXIST", "ENOENT"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}

/**
 * Moves a board with hard links, which never overwrite. So a process that has it open keeps working on the same
 * files, and an interrupted move is finished by the next command.
 */
function moveBoard(from: string, to: string, linkTarget = to): void {
  replaceWithLink(from, symbolicLinkTo(linkTarget), () => {
    if (!existsSync(to)) for (const log of BOARD_LOGS) hardLink(from + log, to + log);
    hardLink(from, to);
    if (!isSameFile(from, to)) throw new Error(`${to} is another board`);
  });
  for (const log of BOARD_LOGS) rmSync(from + log, { force: true });
}

/**
 * Adds the local file's new lines to the shared file, and replaces the local file with a link to it. The link is a
 * hard one where that is possible, so that a CI cache of `.joan-agents/` holds the lines.
 */
function shareLines(local: string, shared: string): void {
  if (isSameFile(local, shared) || linkStats(local)?.isFile() === false) return;
  const linesOf = (path: string): string[] =>
    existsSync(path) ? readFileSync(path, "utf8").split("\n") : [];
  const [known, own] = [linesOf(shared), linesOf(local)];
  const seen = new Set(known);
  const added = own.filter((line) => !seen.has(line)).join("\n");
  appendFileSync(shared, added && known.length > 0 ? `${known.at(-1) ? "\n" : ""}${added}\n` : added);
  const canHardLink = statSync(shared).dev === statSync(dirname(local)).dev;
  replaceWithLink(local, canHardLink ? (path) => linkSync(shared, path) : symbolicLinkTo(shared));
}

/** Where a file cannot be shared, as on a file system without links, it stays where it is and still works. */
function attempt(share: () => void): void {
  try {
    share();
  } catch {}
}

/** Keeps a file of lines in the folder that all worktrees share, and returns the path of the link to it. */
export function shareLog(stateDirectory: string, name: string): string {
  const folders = sharedFolders(stateDirectory);
  if (folders) {
    for (const folder of new Set([folders.main, stateDirectory].filter((each) => existsSync(each))))
      attempt(() => shareLines(join(folder, name), join(folders.shared, name)));
  }
  return join(stateDirectory, name);
}

/** Makes the folder for local files, which tells git to ignore it, and returns its path. */
export function ensureStateDirectory({ stateDirectory }: Pick<Project, "stateDirectory">): string {
  const ignoreFile = join(stateDirectory, ".gitignore");
  if (!existsSync(ignoreFile)) {
    mkdirSync(stateDirectory, { recursive: true });
    writeFileSync(ignoreFile, "*\n");
  }
  shareLog(stateDirectory, JOURNAL);
  return stateDirectory;
}

/** The folder for local files that all worktrees share. Outside git, it is `.joan-agents/` itself. */
export function sharedStateDirectory(project: Project): string {
  return sharedFolders(ensureStateDirectory(project))?.shared ?? project.stateDirectory;
}

/** Makes `.joan-agents/board.db` lead to the board that all worktrees share, and moves an existing board there. */
function shareLocalBoard(project: Project, warn: Warn): void {
  const folders = sharedFolders(ensureStateDirectory(project));
  if (!folders) return;
  const shared = join(folders.shared, BOARD);
  const main = join(folders.main, BOARD);
  const local = join(realpathSync(project.stateDirectory), BOARD);

  if (linkStats(main)?.isFile()) attempt(() => moveBoard(main, shared));
  // A file or a link that is still in the main worktree, such as a restored backup, is the board that the user means.
  const board = existsSync(main) ? realpathSync(main) : shared;
  if (existsSync(shared) && !isSameFile(board, shared)) {
    warn(
      `The local board is ${board}, and ${shared} is another one. Delete or move the one that you do not need.`,
    );
  }

  if (local !== main && linkStats(local)?.isFile()) {
    const place =
      existsSync(board) && !isSameFile(local, board) ? `${shared}.${lstatSync(local).ino}` : board;
    attempt(() => moveBoard(local, place, board));
    if (linkStats(local)?.isFile())
      warn(`This worktree has a board of its own. Move ${local} away to share ${board}.`);
    else if (place !== board)
      warn(`Worktrees now share one board. This worktree's own board was moved to ${place}.`);
  } else if (!linkStats(local)) {
    attempt(() => symbolicLinkTo(board)(local));
  } else if (!existsSync(local)) {
    warn(
      `${local} leads to a board that is gone, so a new one is started. Restore a backup to get the tasks back.`,
    );
  }
}

/**
 * Readies the local board, and gives the folder that `board.path` starts at. A file that the user has placed is never
 * moved, but a worktree without it uses the main worktree's.
 */
export function prepareLocalBoard(project: Project, warn: Warn): string {
  const { config, directory, stateDirectory } = project;
  const usual = join(stateDirectory, BOARD);
  const path = resolve(directory, String(config.board.path ?? usual));
  if (path === usual) shareLocalBoard(project, warn);
  if (path === usual || existsSync(path)) return directory;
  return dirname(sharedFolders(stateDirectory)?.main ?? stateDirectory);
}
