import { BoardError, type FailureKind } from "@joan-agents/core";
import { excerpt, kindOfStatus, retryAfterMs } from "@joan-agents/core/adapter";
import { messageOf } from "@joan-agents/core/internal";
import type { LinearError, LinearErrorType } from "@linear/sdk";
import * as z from "zod";

export const NOT_FOUND = /entity not found/i;
export const ID_TAKEN = /conflict on insert/i;
export const LABEL_NOT_ON_ISSUE = /label not on issue/i;

const KIND_OF_TYPE: Partial<Record<`${LinearErrorType}`, FailureKind>> = {
  Ratelimited: "rate-limited",
  AuthenticationError: "auth",
  Forbidden: "forbidden",
  FeatureNotAccessible: "forbidden",
  UsageLimitExceeded: "forbidden",
  InternalError: "unavailable",
  NetworkError: "unavailable",
  LockTimeout: "unavailable",
  InvalidInput: "invalid",
  UserError: "invalid",
  GraphqlError: "invalid",
};

/** The SDK reads only an error's `type`, but Linear's documents promise only its `code`. */
const KIND_OF_CODE: [RegExp, FailureKind][] = [
  [/RATELIMITED/, "rate-limited"],
  [/AUTHENTICATION/, "auth"],
  [/FORBIDDEN|FEATURE_NOT_ACCESSIBLE|USAGE_LIMIT/, "forbidden"],
  [/INTERNAL|NETWORK|TIMEOUT/, "unavailable"],
  [/INPUT|USER_ERROR|GRAPHQL/, "invalid"],
];

const optionalText = z.string().optional().catch(undefined);
const extensions = z.object({ code: optionalText, userPresentableMessage: optionalText }).catch({});
const rawErrors = z.array(z.object({ message: optionalText, extensions })).catch([]);

/** Describes a request that Linear refused. The status alone says little: a rate limit is 400, and others are 200. */
export function refused(error: LinearError, authorization: string): BoardError {
  const { status = 200, headers = new Headers() } = error.raw?.response ?? {};
  const errors = rawErrors.parse(error.raw?.response?.errors);
  const sentences = errors.flatMap(({ message, extensions }) => [message, extensions.userPresentableMessage]);
  const said = quote([...new Set(sentences.filter(Boolean))].join(": "), authorization);
  const kind = kindOf(error, errors.map(({ extensions }) => extensions.code).join(), said);

  if (kind === "rate-limited") {
    const wait = retryAfterMs(headers) ?? rateLimitWaitMs(headers);
    return new BoardError(kind, "Linear's rate limit is reached.", { retryAfterMs: wait });
  }
  const what =
    status < 300 && errors.length === 0
      ? "sent something other than a GraphQL reply. Check `apiUrl`"
      : `refused the request${status < 300 ? "" : ` with ${status}`}${said && ` (${said})`}`;
  const message = `Linear ${what}. ${remedyFor(kind, status, said)}`.trim();
  return new BoardError(kind, message, kind === "unavailable" ? { retryAfterMs: retryAfterMs(headers) } : {});
}

/** Describes a request that got no readable reply. The error is not kept as a cause, since it could hold the key. */
export function unreachable(error: unknown, apiUrl: string, authorization: string): BoardError {
  const reason = quote(messageOf((error instanceof Error && error.cause) || error), authorization);
  return new BoardError(
    "unavailable",
    `Could not reach Linear at ${new URL(apiUrl).host}: ${reason || "no connection"}. Check the network and the API's address.`,
  );
}

function quote(text: string, authorization: string): string {
  return excerpt(text, [authorization.replace(/^Bearer /, "")]);
}

function kindOf({ errors = [], status = 200 }: LinearError, codes: string, said: string): FailureKind {
  // Without GraphQL errors, the SDK calls most 4xx replies authentication errors, even a 404.
  const byType = errors[0] && KIND_OF_TYPE[errors[0].type];
  const named = byType ?? KIND_OF_CODE.find(([pattern]) => pattern.test(codes))?.[1];
  if (named && named !== "invalid") return named;
  if (NOT_FOUND.test(said)) return "not-found";
  // A 200 with an unknown error is "unavailable", because the write may have been applied.
  return status >= 400 ? kindOfStatus(status) : (named ?? "unavailable");
}

/** The wait until the used-up limits are reset. If none is used up, the query cost more points than were left. */
function rateLimitWaitMs(headers: Headers): number {
  const limits = ["complexity", "requests", "endpoint-requests"].flatMap((name) => {
    const wait = retryAfterMs(headers, `x-ratelimit-${name}-reset`);
    return wait ? [{ wait, isUsedUp: headers.get(`x-ratelimit-${name}-remaining`) === "0" }] : [];
  });
  const waits = limits.filter(({ isUsedUp }) => isUsedUp).map(({ wait }) => wait);
  return waits.length > 0 ? Math.max(...waits) : (limits[0]?.wait ?? 60_000);
}

function remedyFor(kind: FailureKind, status: number, said: string): string {
  if (status === 404) return "Check `apiUrl`: it is the whole endpoint, and ends in /graphql.";
  if (status >= 300 && status < 400) return "That is a redirect, which is not followed. Check `apiUrl`.";
  if (/not exclusive child labels/i.test(said)) {
    return "An issue can have only one label of that group. Move the workflow's labels out of it.";
  }
  if (/duplicate label name/i.test(said)) {
    return "A label group or an archived label has that name. Rename it, or choose another in `workflow.tags`.";
  }
  if (kind === "auth") return "Check LINEAR_API_KEY, or renew LINEAR_ACCESS_TOKEN.";
  if (kind !== "forbidden") return "";
  return "The key needs read and write access to the team, and only those who manage it can add states.";
}
