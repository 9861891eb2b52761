import { BoardError, InputError, ModelError, messageOf } from "@joan-agents/core";

/** How an error ends a command. */
export interface Failure {
  exitCode: 1 | 2 | 130;
  /** For programs: `input`, `locked`, `interrupted`, `system`, `unexpected`, or a board's or model's kind of failure. */
  kind: string;
  message: string;
}

/** Another process is already doing this work. */
export class LockError extends Error {
  override readonly name = "LockError";
}

const SYSTEM_REMEDIES: Record<string, string> = {
  ENOSPC: "The disk is full. Free some space and run the command again.",
  EDQUOT: "The disk quota is used up. Free some space and run the command again.",
  EFBIG: "A file has reached the largest size that is allowed. Raise the limit and run the command again.",
  EROFS: "The folder is read-only. Run the command in one that can be written to.",
  EACCES: "Check that this user may read and write there.",
  EPERM: "Check that this user may read and write there.",
};

const MODEL_SET_UP_FAULTS = ["auth", "forbidden", "not-found", "invalid"];

/** Exit 2 when only the user can mend it: usage, config, input or credentials. Otherwise exit 1. */
export function describeFailure(error: unknown): Failure {
  const message = messageOf(error);
  if (error instanceof InputError) return { exitCode: 2, kind: "input", message };
  if (error instanceof LockError) return { exitCode: 1, kind: "locked", message };
  if (error instanceof BoardError)
    return { exitCode: error.kind === "auth" ? 2 : 1, kind: error.kind, message };
  if (error instanceof ModelError) {
    return { exitCode: MODEL_SET_UP_FAULTS.includes(error.kind) ? 2 : 1, kind: error.kind, message };
  }
  if (error instanceof Error && error.name === "AbortError") {
    return { exitCode: 130, kind: "interrupted", message: "Stopped before the command had finished." };
  }
  const remedy = error instanceof Error && "code" in error ? SYSTEM_REMEDIES[String(error.code)] : undefined;
  if (remedy) return { exitCode: 1, kind: "system", message: `${message}. ${remedy}` };
  return { exitCode: 1, kind: "unexpected", message };
}
