import { BoardError, type FailureKind } from "@joan-agents/core";
import { failedWith } from "@joan-agents/core/adapter";

export const LOG_IN_AGAIN =
  "Joan's logins last 7 days: renew JOAN_AUTH_TOKEN or, if you do not use it, run `joan-mcp login`.";

export const REMEDIES: Partial<Record<FailureKind, string>> = {
  auth: LOG_IN_AGAIN,
  forbidden: "The account must be a contributor, admin or owner of the project.",
  "not-found": "If it should exist, check `projectId` and the API URL.",
};

export function failure(kind: FailureKind, cause: string): BoardError {
  const sentence = cause.endsWith(".") ? cause : `${cause}.`;
  return new BoardError(kind, [sentence, REMEDIES[kind]].filter(Boolean).join(" "));
}

/** A 403 that does not come from Joan's own code says nothing about the account's rights. */
export const EDGE_BLOCK =
  "That 403 is not Joan's own. The firewall in front of Joan probably blocked it: if this lasts, try another network.";

/**
 * Makes a write unless its result is there. What Joan does with a repeated one is unknown, so it is not sent, and a
 * refusal is forgiven if somebody else has just done the same.
 */
export async function ensure(isDone: () => Promise<boolean>, write: () => Promise<void>): Promise<void> {
  if (await isDone()) return;
  try {
    await write();
  } catch (error) {
    if (!failedWith(error, "invalid", "not-found") || !(await isDone())) throw error;
  }
}
