import type { FailureKind } from "@joan-agents/core";
import { type Refusal, type Reply, retryAfterMs } from "@joan-agents/core/adapter";
import * as z from "zod";

export const NOT_FOUND = /entity not found/i;
export const ID_TAKEN = /conflict on insert/i;
export const LABEL_NOT_ON_ISSUE = /label not on issue/i;

export const REMEDIES = {
  auth: "Check LINEAR_API_KEY, or renew LINEAR_ACCESS_TOKEN.",
  forbidden: "The key needs read and write access to the team, and only those who manage it can add states.",
};

const text = z.string().optional().catch(undefined);
const errorBody = z.object({
  errors: z.array(
    z.object({
      message: text,
      extensions: z.object({ code: text, type: text, userPresentableMessage: text }).catch({}),
    }),
  ),
});

function kindOf(status: number, codes: string, said: string): FailureKind {
  if (status === 429 || /ratelimited/i.test(codes)) return "rate-limited";
  if (status === 401 || /authentication/i.test(codes)) return "auth";
  if (status === 403 || /forbidden|feature.not.accessible|usage.limit/i.test(codes)) return "forbidden";
  if (status === 404 || NOT_FOUND.test(said)) return "not-found";
  if (status >= 500 || status === 408 || /internal|network|timeout/i.test(codes)) return "unavailable";
  // A 200 with no known code may have been applied.
  return status >= 400 || /input|user.error|graphql/i.test(codes) ? "invalid" : "unavailable";
}

/** Until the empty buckets are refilled. With none empty, the query cost more points than were left. */
function rateLimitWaitMs(headers: Headers): number {
  const buckets = ["complexity", "requests", "endpoint-requests"].flatMap((name) => {
    const wait = retryAfterMs(headers, `x-ratelimit-${name}-reset`);
    return wait ? [{ wait, isEmpty: headers.get(`x-ratelimit-${name}-remaining`) === "0" }] : [];
  });
  const waits = buckets.filter(({ isEmpty }) => isEmpty).map(({ wait }) => wait);
  return waits.length > 0 ? Math.max(...waits) : (buckets[0]?.wait ?? 60_000);
}

function remedyFor(status: number, said: string): string | undefined {
  if (status === 404) return "Check `apiUrl`: it is the whole endpoint, and ends in /graphql.";
  if (/not exclusive child labels/i.test(said)) {
    return "An issue can bear only one label of that group. Move the workflow's labels out of it.";
  }
  if (/duplicate label name/i.test(said)) {
    return "A label group or an archived label has that name. Rename it, or choose another in `workflow.tags`.";
  }
  return undefined;
}

/** Linear tells the kind of a failure by a code: its status can be 200, and is 400 for a rate limit. */
export function explain({ status, headers, data }: Reply): Refusal | undefined {
  const errors = errorBody.safeParse(data).data?.errors ?? [];
  if (status < 400 && errors.length === 0) return undefined;
  const sentences = errors.flatMap(({ message, extensions }) => [message, extensions.userPresentableMessage]);
  const said = [...new Set(sentences.filter(Boolean))].join(": ");
  const kind = kindOf(
    status,
    errors.map(({ extensions }) => `${extensions.code} ${extensions.type}`).join(),
    said,
  );
  if (kind === "rate-limited") return { kind, retryAfterMs: rateLimitWaitMs(headers) };
  return { kind, said, remedy: remedyFor(status, said) };
}
