import { BoardError, type FailureKind } from "@joan-agents/core";

export const LOG_IN_AGAIN =
  "Joan's logins last 7 days: renew JOAN_AUTH_TOKEN or, if you do not use it, run `joan-mcp login`.";

const REMEDIES: Partial<Record<FailureKind, string>> = {
  auth: LOG_IN_AGAIN,
  forbidden: "The account must be a contributor, admin or owner of the project.",
  "not-found": "If it should exist, check `projectId` and the API URL.",
};

export function kindOfStatus(status: number): FailureKind {
  if (status === 401) return "auth";
  if (status === 403) return "forbidden";
  if (status === 404 || status === 410) return "not-found";
  if (status === 429) return "rate-limited";
  return status >= 400 && status < 500 && status !== 408 ? "invalid" : "unavailable";
}

export function failure(kind: FailureKind, cause: string, retryAfterMs?: number): BoardError {
  const sentence = cause.endsWith(".") ? cause : `${cause}.`;
  return new BoardError(kind, [sentence, REMEDIES[kind]].filter(Boolean).join(" "), { retryAfterMs });
}

/** A 403 that does not come from Joan's own code says nothing about the account's rights. */
export function edgeBlock(request: string): BoardError {
  return new BoardError(
    "unavailable",
    `${request} was refused with a 403 that is not Joan's own. The firewall in front of Joan probably blocked it: ` +
      "if this lasts, try another network.",
  );
}

export function isKind(error: unknown, ...kinds: FailureKind[]): error is BoardError {
  return error instanceof BoardError && kinds.includes(error.kind);
}

/** Outside text made fit for a message: one short line, without control characters or tokens. */
export function excerpt(text: string, token?: string): string {
  const line = (token ? text.replaceAll(token, "[token]") : text)
    .slice(0, 4096)
    .replace(/\beyJ[\w.-]+/g, "[token]")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return line.length > 200 ? `${line.slice(0, 200)}…` : line;
}

/**
 * Makes a write unless its result is there. What Joan does with a repeated one is unknown, so it is not sent, and a
 * refusal is forgiven if somebody else has just done the same.
 */
export async function ensure(isDone: () => Promise<boolean>, write: () => Promise<void>): Promise<void> {
  if (await isDone()) return;
  try {
    await write();
  } catch (error) {
    if (!isKind(error, "invalid", "not-found") || !(await isDone())) throw error;
  }
}
