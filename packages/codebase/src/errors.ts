/** Why a codebase refused a request. */
export type RefusalKind =
  /** The path is outside the root, in `.git`, ignored, excluded, or usually holds secrets. */
  | "fenced"
  | "not-found"
  /** A folder, a binary file, or a file that is too large. */
  | "not-text"
  /** A bad pattern or line range, or a passage that does not occur exactly once. */
  | "invalid"
  /** The file exists already, or has changed since the edit was prepared. */
  | "conflict"
  /** The file system or ripgrep failed. */
  | "failed";

/** A refused request. The message is fit to show to a model: it holds no absolute path and no fenced text. */
export class CodebaseError extends Error {
  override readonly name = "CodebaseError";

  constructor(
    readonly kind: RefusalKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
