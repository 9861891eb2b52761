import { BoardError, type FailureKind } from "../errors.js";
import { maskSecrets } from "../secrets.js";

/** What an adapter reads from a reply that is a failure. */
export interface Refusal {
  /** By default the status decides. Setting it makes a failure of a 2xx reply too. */
  kind?: FailureKind;
  /** The tracker's own words. They are redacted and shortened. */
  said?: string;
  /** What the user should do, in whole sentences. It takes the place of the remedy for the kind. */
  remedy?: string;
  /** The wait, if the tracker tells it in a header of its own. `Retry-After` comes first. */
  retryAfterMs?: number;
}

const KINDS: Record<number, FailureKind> = {
  401: "auth",
  403: "forbidden",
  404: "not-found",
  408: "unavailable",
  410: "not-found",
  429: "rate-limited",
};

const MAX_EXCERPT_LENGTH = 300;
const LATE_CREATE_WAIT_MS = 5000;

/** The kind of failure that an HTTP status usually means. */
export function kindOfStatus(status: number): FailureKind {
  return KINDS[status] ?? (status >= 400 && status < 500 ? "invalid" : "unavailable");
}

/** Whether `error` is a `BoardError` of one of these kinds. */
export function failedWith(error: unknown, ...kinds: FailureKind[]): error is BoardError {
  return error instanceof BoardError && kinds.includes(error.kind);
}

/** What `Attachment.read` throws for a file that is larger than its caller allows. */
export function fileTooLarge(maxBytes: number): BoardError {
  return new BoardError("invalid", `The file is larger than ${maxBytes} bytes.`);
}

/** What `setBlock` throws when a person's edit got in first. The caller reads the task again before it retries. */
export function editConflict(): BoardError {
  return new BoardError("unavailable", "Someone edited the description just now, so it was left as it is.");
}

/**
 * For `catch` in `createTask`, on a tracker without idempotency keys. A create whose answer never came can still finish,
 * so this makes the runner wait before it looks for the task and, if it finds none, repeats the create.
 */
export function waitForLateCreate(error: unknown): never {
  if (!failedWith(error, "unavailable")) throw error;
  const retryAfterMs = Math.max(error.retryAfterMs ?? 0, LATE_CREATE_WAIT_MS);
  throw new BoardError("unavailable", error.message, { cause: error, retryAfterMs });
}

/** Makes outside text safe to quote in a message: one short line, without control characters or secrets. */
export function excerpt(text: string, secrets: readonly (string | undefined)[] = []): string {
  const redacted = secrets.reduce<string>(
    (rest, secret) => (secret ? rest.replaceAll(secret, "[redacted]") : rest),
    text,
  );
  const line = maskSecrets(redacted.slice(0, 16_384))
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return line.length > MAX_EXCERPT_LENGTH ? `${line.slice(0, MAX_EXCERPT_LENGTH)}…` : line.replace(/\.$/, "");
}
