import { ModelError, type ModelFailureKind } from "@joan-agents/core";
import * as z from "zod";
import { quote, type Service } from "./failure.js";

/** A service's refusal of a request, in whichever form it came. */
export interface Rejection {
  status: number;
  message: string;
  /** The service's own codes for the error, and the parameter at fault. */
  codes: string;
  retryAfterMs: number | undefined;
}

const word = z.union([z.string(), z.number()]).nullish().catch(undefined);
const detailSchema = z.object({
  message: z.string(),
  code: word,
  type: word,
  param: word,
  details: z.object({ error_code: word }).nullish().catch(undefined),
  // OpenRouter's own message is "Provider returned error", and the provider's words are here.
  metadata: z.object({ raw: z.string() }).nullish().catch(undefined),
});
const errorSchema = z.union([
  z.object({ error: detailSchema }).transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }) => detailSchema.parse({ message: error })),
  detailSchema,
]);

/** Reads an error's body. One in no known form, such as a gateway's page, is quoted as text. */
export function readRejection(status: number, body: unknown, retryAfterMs?: number): Rejection {
  // Gemini puts its error in an array.
  const { data: error } = errorSchema.safeParse(Array.isArray(body) ? body[0] : body);
  const text = (typeof body === "string" ? body : JSON.stringify(body)).slice(0, 8000);
  const message = error ? [error.message, error.metadata?.raw].filter(Boolean).join(": ") : withoutTags(text);
  const codes = [error?.code, error?.type, error?.param, error?.details?.error_code].join(" ");
  if (status !== 200) return { status, message, codes, retryAfterMs };
  // An error that follows a 200 carries its status as its code, or else has only a type.
  const implied = /rate_limit/.test(codes) ? 429 : /invalid_request/.test(codes) ? 400 : 500;
  return { status: Number(error?.code) >= 400 ? Number(error?.code) : implied, message, codes, retryAfterMs };
}

function withoutTags(text: string): string {
  return text.replace(/<(style|script)\b.*?(?:<\/\1>|$)|<[^<>]*>/gis, " ").trim() || "no reason given";
}

const NO_CREDIT =
  /credit balance is too low|insufficient[ _](?:quota|credits?|balance|funds)|billing_(?:error|not_active)/i;
const SPENDING_CAP =
  /spend_limit_reached|API usage limits?|billing_hard_limit|key limit exceeded|budget.{0,12}exceeded/i;
const BAD_KEY = /API key (?:not valid|expired)|pass a valid API key/i;
const NEVER_FITS = /request too large/i;
const TOO_LONG =
  /prompt is too long|context.(?:length|window|size|limit)|maximum context|too many tokens|max_model_len|input token count/i;
const FILTERED = /content.(?:filter|policy|management)|invalid_prompt|moderation|was flagged/i;
const NO_SUCH_MODEL = /model_not_found|invalid.model|not a valid model|model not exist/i;
const ABOUT_THE_ACCOUNT = /\b(?:API.?key|your key|model|account|organi[sz]ation|workspace|country|region)\b/i;

/** Credit and caps change when a person acts or the month ends, so they are not worth asking about every minute. */
const BILLING_WAIT_MS = 3_600_000;

/** Names a rejection's cause and remedy, beside the service's own words. */
export function rejected(service: Service, { status, message, codes, retryAfterMs }: Rejection): ModelError {
  const { model, keyVariable } = service;
  const says = (pattern: RegExp): boolean => pattern.test(`${codes} ${message}`);
  const fail = (
    kind: ModelFailureKind,
    what: string,
    remedy = "",
    details: Partial<Pick<ModelError, "reason" | "retryAfterMs">> = {},
  ): ModelError => {
    // These two are posted on the task, where the address of a private server does not belong.
    const who = kind === "too-long" || kind === "refused" ? model : service.name;
    const text = `${who} ${what} (HTTP ${status}: ${quote(service, message)}). ${remedy}`;
    return new ModelError(kind, text.trim(), details);
  };
  const billing = { reason: "billing", retryAfterMs: retryAfterMs ?? BILLING_WAIT_MS } as const;

  if (status >= 500 || [408, 409, 499].includes(status)) {
    return fail("unavailable", "is unavailable", "", { retryAfterMs });
  }
  if (status === 401 || says(BAD_KEY)) {
    return fail("auth", service.apiKey ? "refused the API key" : "wants an API key", `Check ${keyVariable}.`);
  }
  if (says(SPENDING_CAP)) {
    return fail(
      "rate-limited",
      "says that the account's spending cap is reached",
      "Raise it there.",
      billing,
    );
  }
  if (status === 402 || says(NO_CREDIT)) {
    return fail(
      "rate-limited",
      "says that the account has no credit",
      "Add some in its billing settings.",
      billing,
    );
  }
  if (status === 429 && says(NEVER_FITS)) {
    const remedy = "Set llm.contextTokens below that limit, or have the limit raised.";
    return fail("too-long", "allows fewer tokens a minute than this one request takes", remedy);
  }
  if (status === 429) return fail("rate-limited", "is limiting requests", "", { retryAfterMs });
  if (status === 400 && says(/workspace/i)) {
    return fail("auth", "needs to know the key's workspace", "Set ANTHROPIC_WORKSPACE_ID to its id.");
  }
  if (status === 404 || says(NO_SUCH_MODEL)) {
    return fail("not-found", `does not serve ${model}`, "Check settings.models and llm.baseUrl.");
  }
  if (says(FILTERED)) return fail("refused", "blocked the text");
  if (status === 403 && ABOUT_THE_ACCOUNT.test(message) && !says(/blocked/i)) {
    return fail("forbidden", "denied access", `Check that the key may use ${model}.`);
  }
  if (status === 403) {
    const remedy = "A gateway or firewall may object to something in the text: check its log.";
    return fail("forbidden", "blocked the request", remedy, { reason: "blocked" });
  }
  if (status === 413 || says(TOO_LONG)) {
    return fail("too-long", "found the request too long", "Set llm.contextTokens to what the model takes.");
  }
  return fail("invalid", "refused the request", `Check that ${model} supports structured output.`);
}
