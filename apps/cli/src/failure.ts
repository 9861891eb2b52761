import { BoardError, InputError, ModelError, TaskError } from "@joan-agents/core";
import { messageOf } from "@joan-agents/core/internal";

/** How an error ends a command. */
export interface Failure {
  exitCode: 1 | 2 | 130;
  /** For programs: `input`, `locked`, `task`, `interrupted`, `system`, `unexpected`, or a board's or model's kind of failure. */
  kind: string;
  message: string;
}

/** Another process is already doing this work. */
export class LockError extends Error {
  override readonly name = "LockError";
}

const SYSTEM_ERRORS: [code: RegExp, exitCode: 1 | 2, remedy: string][] = [
  [/^(ENOSPC|EDQUOT)$/, 1, "The disk is full. Free some space and run the command again."],
  [
    /^EFBIG$/,
    1,
    "A file has reached the largest size that is allowed. Raise the limit and run the command again.",
  ],
  [/^(EROFS|EACCES|EPERM)$/, 2, "Check that the file and its folder are not read-only for this user."],
  [
    /^(EEXIST|ENOTDIR|EISDIR)$/,
    2,
    "A file is where a folder should be, or the reverse. Move it away and run the command again.",
  ],
];

const MODEL_SET_UP_ERRORS = ["auth", "forbidden", "not-found", "invalid"];

/** Exit 2 when only the user can fix the cause: usage, config, input or credentials. Otherwise exit 1. */
export function describeFailure(error: unknown): Failure {
  const message = messageOf(error);
  if (error instanceof InputError) return { exitCode: 2, kind: "input", message };
  if (error instanceof TaskError) return { exitCode: 1, kind: "task", message };
  if (error instanceof LockError) return { exitCode: 1, kind: "locked", message };
  if (error instanceof BoardError)
    return { exitCode: error.kind === "auth" ? 2 : 1, kind: error.kind, message };
  if (error instanceof ModelError) {
    return { exitCode: MODEL_SET_UP_ERRORS.includes(error.kind) ? 2 : 1, kind: error.kind, message };
  }
  if (error instanceof Error && error.name === "AbortError") {
    return { exitCode: 130, kind: "interrupted", message: "Stopped before the command had finished." };
  }
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  const [, exitCode, remedy] = SYSTEM_ERRORS.find(([pattern]) => pattern.test(code)) ?? [];
  if (exitCode) return { exitCode, kind: "system", message: `${message}. ${remedy}` };
  return { exitCode: 1, kind: "unexpected", message };
}
