import { closeSync, mkdirSync, openSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { AgentRole, Board } from "@joan-agents/core";
import { messageOf } from "@joan-agents/core/internal";
import { DatabaseSync } from "@photostructure/sqlite";
import type { Context } from "../context.js";
import { LockError } from "../failure.js";
import { AGENT_NAMES } from "../output/names.js";
import { boardKey, tagKey } from "./board-key.js";
import type { Project } from "./project.js";
import { sharedStateDirectory } from "./state.js";

/** What only one process may do on a board at a time. */
type Role = AgentRole | "import";

interface LockRequest {
  project: Project;
  board: Board;
  roles: readonly Role[];
  /** For the processes of a shared queue, which may run side by side. They still lock out all other processes. */
  shared?: boolean;
}

// This gives a process that has just taken the lock enough time to write its `.holder` file.
const WAIT_MS = 250;

/** Two checkouts can name one remote board, so its lock is also taken in a folder that they share. */
function lockDirectories({ env, out }: Context, project: Project, board: Board): string[] {
  const local = join(sharedStateDirectory(project), "locks");
  mkdirSync(local, { recursive: true });
  if (board.local) return [local];
  try {
    const shared = join(
      env.XDG_STATE_HOME || join(env.HOME || homedir(), ".local", "state"),
      "joan-agents",
      "locks",
    );
    mkdirSync(shared, { recursive: true });
    return [local, shared];
  } catch (error) {
    out.debug(`The lock covers only this folder: ${messageOf(error)}`);
    return [local];
  }
}

function readHolder(path: string): string {
  try {
    return readFileSync(`${path}.holder`, "utf8").trim() || "another process";
  } catch {
    return "another process";
  }
}

/** An open SQLite transaction is a lock of the operating system, which frees it the moment its process dies. */
function acquire(path: string, role: Role, holder: string, shared: boolean): () => void {
  // Opening it here first gives a plain error for a full disk or a read-only folder.
  closeSync(openSync(path, "a"));
  if (statSync(path).size > 0) truncateSync(path);
  const database = new DatabaseSync(path);
  try {
    const begin = shared ? "BEGIN; SELECT count(*) FROM sqlite_schema" : "BEGIN EXCLUSIVE";
    database.exec(`PRAGMA busy_timeout = ${WAIT_MS}; PRAGMA journal_mode = MEMORY; ${begin}`);
    writeFileSync(`${path}.holder`, `${holder}\n`);
    return () => database.close();
  } catch (cause) {
    database.close();
    if (!messageOf(cause).includes("is locked")) throw cause;
    throw new LockError(
      `${role === "import" ? "An import" : `The ${AGENT_NAMES[role]}`} is already running on this board: the lock is held by ${readHolder(path)}. ` +
        "Wait for it to finish, or stop it.",
    );
  }
}

/** Runs `use` while no other process on this machine runs these agents on the same tasks. */
export async function withLock<T>(
  context: Context,
  { project, board, roles, shared = false }: LockRequest,
  use: () => Promise<T>,
): Promise<T> {
  const self = `process ${process.pid}, started at ${new Date().toISOString()} in ${context.cwd}`;
  const holder = shared ? `the processes of a shared queue, the newest being ${self}` : self;
  const name = boardKey(project, board);
  const tag = tagKey(project);
  const releases: (() => void)[] = [];
  try {
    for (const directory of lockDirectories(context, project, board)) {
      for (const role of roles) {
        const take = (scope: string, isShared: boolean): (() => void) =>
          acquire(join(directory, `${name}${scope}-${role}.lock`), role, holder, isShared);
        // A config with a tag locks that tag, and one without locks the whole board. Each then checks that the other
        // kind is not running, by taking its lock for a moment.
        if (tag && role !== "import") {
          releases.push(take(`-${tag}`, shared));
          releases.push(take("-any-tag", true));
          take("", false)();
        } else {
          releases.push(take("", shared));
          take("-any-tag", false)();
        }
      }
    }
    return await use();
  } finally {
    for (const release of releases) release();
  }
}
