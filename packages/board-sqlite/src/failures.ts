import { BoardError, InputError } from "@joan-agents/core";
import { messageOf } from "@joan-agents/core/internal";

// The driver drops SQLite's result code from some errors, so causes go by its fixed messages. The codes in
// capitals are the system's, from making the folder.
const CAUSES = {
  foreign: /^file is not a database/,
  damaged: /database disk image is malformed|malformed database schema/,
  unwritable: /readonly database|unable to open database|permission denied|^(EPERM|EROFS|EEXIST|ENOTDIR)/,
  disk: /database or disk is full|disk I\/O error|^(ENOSPC|EDQUOT)/,
  busy: /database is locked|locking protocol/,
};

const causeOf = (error: unknown): string | undefined =>
  Object.entries(CAUSES).find(([, pattern]) => pattern.test(messageOf(error)))?.[0];

export const isBusy = (error: unknown): boolean => causeOf(error) === "busy";

export function notABoard(path: string): InputError {
  return new InputError(
    `${path} is not a joan-agents board, and was left as it is. Move it away to start an empty board, or point "board.path" at another file.`,
  );
}

export function tooNew(path: string, found: number, known: number): InputError {
  return new InputError(
    `${path} was written by a newer joan-agents (format ${found}; this one reads ${known}), and was left as it is. Upgrade joan-agents.`,
  );
}

/** A failure that only the user can fix becomes an `InputError`, which ends a run. A temporary one is retried. */
export function explain(error: unknown, path: string): Error {
  if (error instanceof BoardError || error instanceof InputError) return error;
  const detail = messageOf(error);
  const options = { cause: error };
  switch (causeOf(error)) {
    case "foreign":
      return notABoard(path);
    case "damaged":
      return new InputError(
        `The board ${path} is damaged (${detail}), and was left as it is. Restore a backup, or salvage it with sqlite3's .recover.`,
        options,
      );
    case "unwritable":
      return new InputError(
        `Cannot write to the board ${path} (${detail}). Check that it is a file, and that it and its folder are not read-only for this user.`,
        options,
      );
    case "disk":
      return new BoardError(
        "unavailable",
        `The disk that holds the board ${path} is full or failing (${detail}). What was saved before is intact. Free some space and try again.`,
        options,
      );
    case "busy":
      return new BoardError(
        "unavailable",
        `Another program keeps the board ${path} locked. Let it finish, or close it, and try again.`,
        options,
      );
    default:
      return new BoardError("unavailable", `Cannot use the board ${path}: ${detail}`, options);
  }
}
