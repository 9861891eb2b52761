/** Why a codebase refused a request. */
export type RefusalKind =
  /** The path is outside the root, in `.git`, ignored, excluded, or usually holds secrets. */
  | "denied"
  | "not-found"
  /** A folder, a binary file, or a file that is too large. */
  | "not-text"
  /** A bad pattern or line range, or a passage that does not occur exactly once. */
  | "invalid"
  /** The file exists already, or has changed since the edit was prepared. */
  | "conflict"
  /** The file system or ripgrep failed. */
  | "failed";

// A global symbol, so that `instanceof` holds when an agent brings its own copy of this package.
const brand = Symbol.for("joan-agents.codebase-error");

/** A refused request. The message is safe to show to a model: it has no absolute path and no text from a hidden file. */
export class CodebaseError extends Error {
  override readonly name = "CodebaseError";

  constructor(
    readonly kind: RefusalKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    Object.defineProperty(this, brand, { value: true });
  }

  static override [Symbol.hasInstance](value: unknown): value is CodebaseError {
    return value instanceof Error && brand in value;
  }
}

/** Shortens untrusted text and puts it on one line, for use in a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text);
}

const CAUSES: Record<string, string> = {
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
};

/** Rewords a system error, because its own message contains an absolute path. */
export function failure(action: string, error: unknown): CodebaseError {
  if (error instanceof CodebaseError) return error;
  const code = error instanceof Error && "code" in error ? String(error.code) : "an unknown error";
  return new CodebaseError("failed", `Cannot ${action}: ${CAUSES[code] ?? code}.`, { cause: error });
}

/** Core's `InputError`. Core is loaded on demand, since its parsers take longer to load than a ranking takes. */
export async function inputError(message: string): Promise<Error> {
  const { InputError } = await import("@joan-agents/core");
  return new InputError(message);
}
