import { ModelError, type ModelFailureKind, maskSecrets, messageOf, type Usage } from "@joan-agents/core";

/** Whom a provider talks to, for its error messages. */
export interface Service {
  name: string;
  model: string;
  /** Where the user sets the key. */
  keyVariable: string;
  apiKey: string | undefined;
}

/** An HTTP error, as either SDK reports it. */
interface Rejection {
  status: number;
  headers: Headers | undefined;
  /** The service's own code for the error. */
  code: unknown;
  message: string;
}

const TOO_LONG =
  /prompt is too long|context.(?:length|window|size|limit)|maximum context|too many tokens|max_model_len/i;
const FILTERED = /content.(?:filter|policy|management)|invalid_prompt/i;
const SPENDING_CAP = /spend_limit_reached|insufficient_quota/;
/** A spending cap lifts when a person raises it or the month ends, so it is not worth asking every minute. */
const SPENDING_CAP_WAIT_MS = 3_600_000;
/** A wrong header, such as a time where a duration belongs, must not silence an unattended run for years. */
const LONGEST_WAIT_MS = 86_400_000;

/** Translates an HTTP error. The SDK's error is not kept as the cause, because a server can echo the key. */
export function rejected(service: Service, { status, headers, code, message }: Rejection): ModelError {
  const reason = `${code} ${message}`;
  const fail = (kind: ModelFailureKind, what: string, remedy = "", retryAfterMs?: number): ModelError => {
    const text = `${service.name} ${what} (HTTP ${status}: ${quote(service, message)}). ${remedy}`;
    return new ModelError(kind, text.trim(), { retryAfterMs });
  };
  const asked = retryAfter(headers);

  if (status === 401) {
    return fail(
      "auth",
      service.apiKey ? "refused the API key" : "wants an API key",
      `Check ${service.keyVariable}.`,
    );
  }
  if (status === 402) return fail("forbidden", "wants payment", "Check the account's billing.");
  if (status === 403)
    return fail("forbidden", "denied access", `Check that the key may use ${service.model}.`);
  if (status === 404) {
    return fail("not-found", `does not serve ${service.model}`, "Check settings.models and llm.baseUrl.");
  }
  if (status === 429 && SPENDING_CAP.test(reason)) {
    const wait = asked ?? SPENDING_CAP_WAIT_MS;
    return fail("rate-limited", "says that the account's spending cap is reached", "Raise it there.", wait);
  }
  if (status === 429) return fail("rate-limited", "is limiting requests", "", asked);
  if (status >= 500 || [408, 409, 499].includes(status))
    return fail("unavailable", "is unavailable", "", asked);
  if (status === 413 || TOO_LONG.test(reason)) {
    return fail("too-long", "found the request too long", "Set llm.contextTokens to what the model takes.");
  }
  if (FILTERED.test(reason)) return fail("refused", "blocked the text");
  return fail("invalid", "refused the request", `Check that ${service.model} supports structured output.`);
}

/** Translates a failure that came with no HTTP status: no connection, or a body that broke off. */
export function unreachable(service: Service, error: unknown): ModelError {
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  const detail = messageOf(cause) || (cause as { code?: string }).code || "no reason given";
  return new ModelError("unavailable", `${service.name} could not be reached (${quote(service, detail)}).`);
}

export function wrongShape(service: Service): ModelError {
  return new ModelError(
    "unavailable",
    `${service.name} sent something other than a model's reply. Check llm.baseUrl.`,
  );
}

export function refusal(service: Service, explanation: string | null | undefined, usage: Usage): ModelError {
  const why = explanation ? ` (${quote(service, explanation)})` : "";
  return new ModelError("refused", `${service.model} declined to work on this${why}.`, { usage });
}

export function cutOff(usage: Usage): ModelError {
  return new ModelError("bad-output", "The reply was cut off at the output limit, and must be shorter.", {
    usage,
  });
}

/** A server's words as one short line, with no secret and no control character. */
function quote({ apiKey }: Service, text: string): string {
  // A short stand-in such as "x", which local servers accept, would blot out ordinary words.
  const hidden = apiKey && apiKey.length >= 8 ? text.replaceAll(apiKey, "[the key]") : text;
  const line = maskSecrets(hidden).replace(/[\s\p{C}]+/gu, " ");
  return line.trim().replace(/\.$/, "").slice(0, 300);
}

function retryAfter(headers: Headers | undefined): number | undefined {
  const value = headers?.get("retry-after") ?? "";
  const candidates = [
    Number(headers?.get("retry-after-ms")),
    Number(value) * 1000,
    // A date is by the server's clock, which need not agree with ours.
    Date.parse(value) - (Date.parse(headers?.get("date") ?? "") || Date.now()),
  ];
  const asked = candidates.find((ms) => ms > 0);
  return asked && Math.min(asked, LONGEST_WAIT_MS);
}
