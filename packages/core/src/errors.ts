import type { Usage } from "./contracts/model.js";

// A global symbol, so that `instanceof` holds when an adapter brings its own copy of this package.
const brand = Symbol.for("joan-agents.error");

function hasBrand(value: unknown, name: string): boolean {
  return value instanceof Error && brand in value && value[brand] === name;
}

/** Why a board or a model failed. */
export type FailureKind =
  /** The credentials were refused. The run ends. */
  | "auth"
  /** The credentials are good, but may not do this. */
  | "forbidden"
  | "not-found"
  /** Too many requests, or a spending cap. The request was not applied. */
  | "rate-limited"
  /** The service understood the request and refused it. Sending it again will not help. */
  | "invalid"
  /** No network, a time-out, a 5xx or a reply of the wrong shape. A write may have been applied. */
  | "unavailable";

/** Details that any service failure can carry. */
export interface FailureOptions extends ErrorOptions {
  /** How long the service asked us to wait. */
  retryAfterMs?: number;
}

/** What a board adapter throws. The message names the cause and the remedy, and holds no secret. */
export class BoardError extends Error {
  override readonly name = "BoardError";
  readonly retryAfterMs: number | undefined;

  constructor(
    readonly kind: FailureKind,
    message: string,
    options: FailureOptions = {},
  ) {
    super(message, options);
    this.retryAfterMs = options.retryAfterMs;
    Object.defineProperty(this, brand, { value: this.name });
  }

  static override [Symbol.hasInstance](value: unknown): value is BoardError {
    return hasBrand(value, "BoardError");
  }
}

/**
 * Why a model call failed. `auth`, `forbidden` and `not-found` mean that the set-up is wrong and end a run, as does
 * `invalid` when it comes for every task. `rate-limited` and `unavailable` are waited out. The rest pause one task.
 */
export type ModelFailureKind = FailureKind | "refused" | "too-long" | "bad-output";

/** What a model provider throws. */
export class ModelError extends Error {
  override readonly name = "ModelError";
  readonly retryAfterMs: number | undefined;
  /** What the failed call was billed for. */
  readonly usage: Usage | undefined;
  /**
   * Narrows `kind`, where that changes what a caller should do. More reasons may be added.
   *
   * - `billing` (`rate-limited`): the account has no credit, or has reached a spending cap.
   * - `time-out`, `oversized` (`unavailable`): no reply in time, or one past the size limit. The cause may be this
   *   one request, which is probably billed.
   * - `blocked` (`forbidden`): a 403 that names neither the key nor the model, as a gateway sends for one text.
   * - `cut-prompt` (`invalid`): the server dropped part of the prompt. Its set-up is the cause, not the task.
   * - `images` (`invalid`): the model or its server refused the request's images. It may work without them.
   */
  readonly reason?: "billing" | "time-out" | "oversized" | "blocked" | "cut-prompt" | "images";

  constructor(
    readonly kind: ModelFailureKind,
    message: string,
    options: FailureOptions & { usage?: Usage; reason?: ModelError["reason"] } = {},
  ) {
    super(message, options);
    this.retryAfterMs = options.retryAfterMs;
    this.usage = options.usage;
    this.reason = options.reason;
    Object.defineProperty(this, brand, { value: this.name });
  }

  static override [Symbol.hasInstance](value: unknown): value is ModelError {
    return hasBrand(value, "ModelError");
  }
}

/** An agent gives up on one task. The task is paused, and the message is posted as the reason. */
export class TaskError extends Error {
  override readonly name = "TaskError";

  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    Object.defineProperty(this, brand, { value: this.name });
  }

  static override [Symbol.hasInstance](value: unknown): value is TaskError {
    return hasBrand(value, "TaskError");
  }
}

/** Bad usage, config or input, which only the user can fix. The message names the cause and the remedy. */
export class InputError extends Error {
  override readonly name = "InputError";

  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    Object.defineProperty(this, brand, { value: this.name });
  }

  static override [Symbol.hasInstance](value: unknown): value is InputError {
    return hasBrand(value, "InputError");
  }
}

/** The board is no longer as the person saw it, so what they asked for was not done. */
export class ConflictError extends InputError {
  readonly isConflict = true;

  static override [Symbol.hasInstance](value: unknown): value is ConflictError {
    return value instanceof InputError && "isConflict" in value;
  }
}

/** Whether an error shows bad credentials or a bad config. It ends the run, since no later task or pass would fare better. */
export function isFatal(error: unknown): boolean {
  if (error instanceof ModelError) return ["auth", "forbidden", "not-found", "invalid"].includes(error.kind);
  return error instanceof InputError || (error instanceof BoardError && error.kind === "auth");
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether an agent failed because of the task itself, so that trying again would only pay for it twice. */
export function isTaskFailure(error: unknown): error is TaskError | ModelError {
  if (error instanceof ModelError) return ["refused", "too-long", "bad-output"].includes(error.kind);
  return error instanceof TaskError;
}

/** A link that leads nowhere, or to something that we may not read, is no failure of the task that holds it. */
export async function unlessRefused<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof BoardError && ["not-found", "forbidden", "invalid"].includes(error.kind))
      return undefined;
    throw error;
  }
}
