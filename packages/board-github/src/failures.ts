import { type Refusal, type Reply, retryAfterMs } from "@joan-agents/core/adapter";
import * as z from "zod";

const text = z.string().optional();
const errorBody = z.object({
  message: z.string(),
  errors: z.array(z.object({ field: text, code: text, message: text })).catch([]),
});

export const REMEDIES = {
  auth: "Check GITHUB_TOKEN: it may have expired.",
  forbidden: "The token needs write access to issues, and its account write access to the repository.",
  "not-found": "Either it does not exist, or the token has no access to it.",
};

function wordsOf(data: unknown): string {
  const said = errorBody.safeParse(data).data;
  if (!said) return "";
  const details = said.errors.map(({ field, code, message }) => message ?? `${field} ${code}`);
  return [said.message, ...details].join(": ");
}

/** GitHub reports a rate limit as a 403 too, and a renamed repository or transferred issue as a redirect. */
export function explain({ status, headers, data }: Reply): Refusal | undefined {
  if (status < 300) return undefined;
  if (status < 400) {
    return {
      kind: "not-found",
      remedy: "It has moved. If the repository has a new name, put that in `repo`.",
    };
  }
  const said = wordsOf(data);
  const isSpent = headers.get("x-ratelimit-remaining") === "0";
  const isLimit = isSpent || headers.has("retry-after") || /rate limit|abuse/i.test(said);
  if (status !== 429 && !(status === 403 && isLimit)) return { said };
  const reset = isSpent ? retryAfterMs(headers, "x-ratelimit-reset") : undefined;
  return { kind: "rate-limited", retryAfterMs: reset ?? 60_000 };
}
