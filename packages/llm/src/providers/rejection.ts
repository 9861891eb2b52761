import { ModelError, type ModelFailureKind, type ModelRequest, type Usage } from "@joan-agents/core";
import { quote, type Service } from "./failure.js";

/** A service's refusal of a request. */
export interface Rejection {
  status: number;
  message: string;
  /** The service's own codes for the error, and the parameter that caused it. */
  codes: string;
  retryAfterMs?: number;
  /** What the call was billed for before it was refused. */
  usage?: Usage;
  /** Set when the vendor's client has already identified the cause. */
  cause?: Cause;
}

interface Explanation {
  kind: ModelFailureKind;
  reason?: ModelError["reason"];
  /** What the service did. In the message, it follows the service's name. */
  what: string;
  remedy?: string;
}

const EXPLANATIONS = {
  outage: () => ({ kind: "unavailable", what: "is unavailable" }),
  "bad-key": ({ apiKey, keyVariable }) => ({
    kind: "auth",
    what: apiKey ? "refused the API key" : "wants an API key",
    remedy: `Check ${keyVariable}.`,
  }),
  "no-workspace": () => ({
    kind: "auth",
    what: "needs to know the key's workspace",
    remedy: "Set ANTHROPIC_WORKSPACE_ID to its id.",
  }),
  "data-retention": ({ model }) => ({
    kind: "forbidden",
    what: `serves ${model} only to accounts with 30-day data retention`,
    remedy:
      "Turn that on in the Claude Console, or use a model that does not need it: " +
      'set settings.models.architect, or whichever setting names this model, to "claude-opus-5-5".',
  }),
  "spending-cap": () => ({
    kind: "rate-limited",
    reason: "billing",
    what: "says that the account's spending cap is reached",
    remedy: "Raise it there.",
  }),
  "no-credit": () => ({
    kind: "rate-limited",
    reason: "billing",
    what: "says that the account has no credit",
    remedy: "Add some in its billing settings.",
  }),
  "rate-limit": () => ({ kind: "rate-limited", what: "is limiting requests" }),
  "over-token-rate": () => ({
    kind: "too-long",
    what: "allows fewer tokens a minute than this one request takes",
    remedy: "Set llm.contextTokens below that limit, or have the limit raised.",
  }),
  "too-long": () => ({
    kind: "too-long",
    what: "found the request too long",
    remedy: "Set llm.contextTokens to what the model takes.",
  }),
  "unknown-model": ({ model }) => ({
    kind: "not-found",
    what: `does not serve ${model}`,
    remedy: "Check settings.models, and llm.baseUrl if it is set.",
  }),
  "no-access": ({ model }) => ({
    kind: "forbidden",
    what: "denied access",
    remedy: `Check that the key may use ${model}.`,
  }),
  filtered: () => ({ kind: "refused", what: "blocked the text" }),
  gateway: () => ({
    kind: "forbidden",
    reason: "blocked",
    what: "blocked the request",
    remedy: "A gateway or firewall may object to something in the text: check its log.",
  }),
  images: () => ({ kind: "invalid", reason: "images", what: "refused a request with images" }),
  unknown: ({ model }) => ({
    kind: "invalid",
    what: "refused the request",
    remedy: `Check that ${model} supports structured output.`,
  }),
} satisfies Record<string, (service: Service) => Explanation>;

/** Why a service refused a request. */
export type Cause = keyof typeof EXPLANATIONS;

const BAD_KEY = /API key (?:not valid|expired)|pass a valid API key/i;
const NO_CREDIT =
  /credit balance is too low|insufficient[ _](?:quota|credits?|balance|funds)|billing_(?:error|not_active)/i;
const SPENDING_CAP = /API usage limits?|billing_hard_limit|key limit exceeded|budget.{0,12}exceeded/i;
const TOO_LONG =
  /prompt is too long|context.(?:length|window|size|limit)|maximum context|too many tokens|max_model_len|input token count/i;
const FILTERED = /content.(?:filter|policy|management)|invalid_prompt|moderation|was flagged/i;
const UNKNOWN_MODEL = /model_not_found|invalid.model|not a valid model|model not exist/i;
const ABOUT_THE_ACCOUNT = /\b(?:API.?key|your key|model|account|organi[sz]ation|workspace|country|region)\b/i;
const ABOUT_IMAGES = /image|\bvision|multi-?modal/i;

/** Services use one status for several causes, and most have no code for them, so the message decides too. */
function causeOf({ status, message, codes }: Rejection, hasImages: boolean): Cause {
  const says = (pattern: RegExp): boolean => pattern.test(`${codes} ${message}`);
  // For a model without vision, llama.cpp answers 500 and OpenRouter answers 404.
  if (hasImages && status !== 429 && (status === 413 || says(ABOUT_IMAGES))) return "images";
  if (status >= 500 || [408, 409, 499].includes(status)) return "outage";
  if (status === 401 || says(BAD_KEY)) return "bad-key";
  if (says(SPENDING_CAP)) return "spending-cap";
  if (status === 402 || says(NO_CREDIT)) return "no-credit";
  if (status === 429) return says(/request too large/i) ? "over-token-rate" : "rate-limit";
  if (says(/\bretention\b/i) && says(/\bdata\b|\bdays?\b/i)) return "data-retention";
  if (status === 400 && says(/workspace.id/i)) return "no-workspace";
  if (status === 404 || says(UNKNOWN_MODEL)) return "unknown-model";
  if (says(FILTERED)) return "filtered";
  if (status === 403) return ABOUT_THE_ACCOUNT.test(message) && !says(/blocked/i) ? "no-access" : "gateway";
  if (status === 413 || says(TOO_LONG)) return "too-long";
  // A server that takes only text often complains of the message's shape, and never mentions images.
  return hasImages ? "images" : "unknown";
}

/** The HTTP status that an error's type stands for, when the error arrives inside a reply that began with 200. */
export function statusOfType(type: string): number {
  if (/rate_limit/.test(type)) return 429;
  return /invalid_request/.test(type) ? 400 : 500;
}

/** Credit and caps change only when a person acts or the month ends, so asking every minute would be useless. */
const BILLING_WAIT_MS = 3_600_000;

/** Turns a rejection of `request` into an error that names the cause and the remedy, and quotes the service. */
export function rejected(service: Service, rejection: Rejection, request: ModelRequest): ModelError {
  const hasImages = request.messages.some(({ images }) => images?.length);
  const message = withoutHtml(rejection.message);
  const cause = rejection.cause ?? causeOf({ ...rejection, message }, hasImages);
  const { kind, reason, what, remedy = "" }: Explanation = EXPLANATIONS[cause](service);
  // These two kinds are posted on the task, where the address of a private server does not belong.
  const who = kind === "too-long" || kind === "refused" ? service.model : service.name;
  const text = `${who} ${what} (HTTP ${rejection.status}: ${quote(service, message)}). ${remedy}`;
  const retryAfterMs = rejection.retryAfterMs ?? (reason === "billing" ? BILLING_WAIT_MS : undefined);
  const isTemporary = kind === "rate-limited" || kind === "unavailable";
  return new ModelError(kind, text.trim(), {
    reason,
    usage: rejection.usage,
    ...(isTemporary && { retryAfterMs }),
  });
}

/** Gateways often answer with a web page, of which only the text is worth quoting. */
function withoutHtml(message: string): string {
  const text = message.slice(0, 8000).trim();
  const markup = /<(style|script)\b.*?(?:<\/\1>|$)|<[^<>]*>/gis;
  return (text.startsWith("<") ? text.replace(markup, " ").trim() : text) || "no reason given";
}
