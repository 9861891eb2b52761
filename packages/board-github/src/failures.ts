import { BoardError, type FailureKind, messageOf } from "@joan-agents/core";
import * as z from "zod";

const reply = z.object({
  status: z.number(),
  headers: z.record(z.string(), z.union([z.string(), z.number(), z.undefined()])),
  data: z.unknown(),
});
export type Reply = z.infer<typeof reply>;

const optionalText = z.string().optional();
const refusal = z.object({
  message: z.string(),
  errors: z.array(z.object({ field: optionalText, code: optionalText, message: optionalText })).catch([]),
});

const quote = (words: string, token: string): string =>
  words.replaceAll(token, "[redacted]").slice(0, 500).replace(/\.$/, "");

/** The reply behind an error of Octokit's, if there was one. */
export function replyIn(error: unknown): Reply | undefined {
  return z.object({ response: reply }).safeParse(error).data?.response;
}

export function unreachable(error: unknown, token: string): BoardError {
  const reason = quote(messageOf(error), token) || "no connection";
  return new BoardError("unavailable", `The request to GitHub failed: ${reason}.`);
}

function wordsOf(data: unknown): string {
  const said = refusal.safeParse(data).data;
  if (!said) return "";
  const details = said.errors.map(({ field, code, message }) => message ?? `${field} ${code}`);
  return [said.message, ...details].join(": ");
}

/** `undefined` when the reply is no rate limit. A 403 can be either. */
function rateLimitWaitMs({ status, headers }: Reply, words: string): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const seconds = Number(headers["retry-after"]);
  if (seconds > 0) return seconds * 1000;

  const spent = String(headers["x-ratelimit-remaining"]) === "0";
  const resetAt = Number(headers["x-ratelimit-reset"]) * 1000;
  // By GitHub's clock, since ours may be off.
  if (spent && resetAt > 0) return Math.max(1000, resetAt - (Date.parse(String(headers.date)) || Date.now()));
  return spent || status === 429 || /rate limit|abuse/i.test(words) ? 60_000 : undefined;
}

function diagnosis(status: number): [FailureKind, remedy: string] {
  if (status < 400)
    return ["not-found", "It has moved. If the repository has a new name, put that in `repo`."];
  if (status === 401) return ["auth", "Check GITHUB_TOKEN: it may have expired."];
  if (status === 403) {
    return [
      "forbidden",
      "The token needs write access to issues, and its account write access to the repository.",
    ];
  }
  if (status === 404) return ["not-found", "Either it does not exist, or the token has no access to it."];
  if (status === 410) return ["not-found", ""];
  return [status >= 500 || status === 408 ? "unavailable" : "invalid", ""];
}

/** The `BoardError` for a reply that is no success. */
export function failureOf(failed: Reply, request: string, token: string): BoardError {
  const words = wordsOf(failed.data);
  const retryAfterMs = rateLimitWaitMs(failed, words);
  if (retryAfterMs)
    return new BoardError("rate-limited", "GitHub's rate limit is reached.", { retryAfterMs });

  const [kind, remedy] = diagnosis(failed.status);
  const said = words && ` (${quote(words, token)})`;
  return new BoardError(kind, `GitHub answered ${request} with ${failed.status}${said}. ${remedy}`.trim());
}

export function failedWith(kind: FailureKind, error: unknown): error is BoardError {
  return error instanceof BoardError && error.kind === kind;
}
