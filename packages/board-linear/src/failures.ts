import { BoardError, type FailureKind, messageOf } from "@joan-agents/core";
import * as z from "zod";

export const NOT_FOUND = /entity not found/i;
export const ID_TAKEN = /conflict on insert/i;
export const LABEL_NOT_ON_ISSUE = /label not on issue/i;

const text = z.string().optional().catch(undefined);
const graphqlError = z.object({
  message: text,
  extensions: z.object({ code: text, type: text, userPresentableMessage: text }).catch({}),
});

// The SDK's error classes mislead: a 404 is an authentication error, and a rate limit may be "unknown".
// So the kind is worked out from the response that each of them carries.
const sdkError = z.object({
  raw: z.object({
    response: z.object({
      status: z.number(),
      headers: z.instanceof(Headers),
      errors: z.array(graphqlError).catch([]),
    }),
  }),
});
type Reply = z.infer<typeof sdkError>["raw"]["response"];

const replyOf = (error: unknown): Reply | undefined => sdkError.safeParse(error).data?.raw.response;

/** Linear's own words for why it refused a request. Empty for any other failure. */
export function refusalOf(error: unknown): string {
  const sentences = replyOf(error)?.errors.flatMap((each) => [
    each.message,
    each.extensions.userPresentableMessage,
  ]);
  return [...new Set(sentences?.filter(Boolean))].join(": ");
}

function kindOf({ status, errors }: Reply, refusal: string): FailureKind {
  const codes = errors.map(({ extensions }) => `${extensions.code} ${extensions.type}`).join(" ");
  if (status === 429 || /ratelimited/i.test(codes)) return "rate-limited";
  if (status === 401 || /authentication/i.test(codes)) return "auth";
  if (status === 403 || /forbidden|feature.not.accessible|usage.limit/i.test(codes)) return "forbidden";
  if (status === 404 || NOT_FOUND.test(refusal)) return "not-found";
  if (status >= 500 || status === 408 || /internal|network|timeout/i.test(codes)) return "unavailable";
  // A 200 with no known code may have been applied.
  return status >= 400 || /input|user.error|graphql/i.test(codes) ? "invalid" : "unavailable";
}

function retryAfterMs(headers: Headers): number {
  const seconds = Number(headers.get("retry-after"));
  if (seconds > 0) return seconds * 1000;

  const buckets = ["complexity", "requests", "endpoint-requests"]
    .map((name) => ({
      empty: headers.get(`x-ratelimit-${name}-remaining`) === "0",
      resetAt: Number(headers.get(`x-ratelimit-${name}-reset`)),
    }))
    .filter(({ resetAt }) => resetAt > 0);
  const empty = buckets.filter((bucket) => bucket.empty);
  // With no empty bucket, the query cost more points than were left.
  const resets = (empty.length > 0 ? empty : buckets.slice(0, 1)).map(({ resetAt }) => resetAt);
  if (resets.length === 0) return 60_000;
  // By Linear's clock, since ours may be off.
  const now = Date.parse(headers.get("date") ?? "") || Date.now();
  return Math.max(1000, Math.max(...resets) - now);
}

function remedyFor(kind: FailureKind, { status }: Reply, refusal: string): string {
  if (kind === "auth") return "Check LINEAR_API_KEY, or renew LINEAR_ACCESS_TOKEN.";
  if (kind === "forbidden") {
    return "The key needs read and write access to the team, and only those who manage it can add states.";
  }
  if (status === 404) return "Check `apiUrl`: it is the whole endpoint, and ends in /graphql.";
  if (/not exclusive child labels/i.test(refusal)) {
    return "An issue can bear only one label of that group. Move the workflow's labels out of it.";
  }
  if (/duplicate label name/i.test(refusal)) {
    return "A label group or an archived label has that name. Rename it, or choose another in `workflow.tags`.";
  }
  return "";
}

/** The `BoardError` for whatever the SDK threw. It has no `cause`, which could hold the credential. */
export function classify(error: unknown, secret: string): BoardError {
  const quote = (words: string): string =>
    words.replaceAll(secret, "[redacted]").slice(0, 500).replace(/\.$/, "");
  const reply = replyOf(error);
  if (!reply) {
    const reason = messageOf(error instanceof Error ? (error.cause ?? error) : error);
    return new BoardError(
      "unavailable",
      `The request to Linear failed: ${quote(reason) || "no connection"}.`,
    );
  }
  const refusal = refusalOf(error);
  const kind = kindOf(reply, refusal);
  if (kind === "rate-limited") {
    return new BoardError(kind, "Linear's rate limit is reached.", {
      retryAfterMs: retryAfterMs(reply.headers),
    });
  }
  const said = refusal
    ? `Linear said: ${quote(refusal)}`
    : `Linear answered HTTP ${reply.status} with no data`;
  return new BoardError(kind, `${said}. ${remedyFor(kind, reply, refusal)}`.trim());
}
