import Anthropic from "@anthropic-ai/sdk";
import type { ModelRequest } from "@joan-agents/core";
import { parseJson } from "@joan-agents/core/adapter";
import { brokeOff, type HttpService, unreachable, wrongShape } from "./failure.js";
import { fetchFromService, isEventStream, requestedWaitMs } from "./http.js";
import { type Cause, type Rejection, statusOfType } from "./rejection.js";

/** How to reach the Messages API. `url` is the address before `/v1/messages`. */
export interface AnthropicService extends HttpService {
  apiKey: string;
  workspaceId: string | undefined;
}

const MAX_TIMER_MS = 2 ** 31 - 1;
/** The headers that the SDK sets by itself. It also adds any that `ANTHROPIC_CUSTOM_HEADERS` lists, which we drop. */
const SDK_HEADERS = /^(?:accept|content-type|user-agent|anthropic-version|x-stainless-.*)$/;

/** The errors for which the SDK's class says more than the HTTP status does. */
const CAUSES = [
  [Anthropic.EnforcedSpendLimitReachedError, "spending-cap"],
  [Anthropic.ContractSpendLimitReachedError, "spending-cap"],
  [Anthropic.OrganizationOnHoldError, "no-access"],
  [Anthropic.ImageDimensionsTooLargeError, "images"],
  [Anthropic.MediaProcessingFailedError, "images"],
] as const satisfies [unknown, Cause][];

/** Streams one message. Throws the signal's reason, or a `ModelError` when neither a reply nor a refusal arrives. */
export async function streamMessage(
  service: AnthropicService,
  params: Anthropic.MessageStreamParams,
  { signal, onProgress }: Pick<ModelRequest, "signal" | "onProgress">,
): Promise<{ message: Anthropic.Message } | { rejection: Rejection }> {
  const stream = createClient(service).messages.stream(params, { signal });
  let hasStarted = false;
  stream.on("streamEvent", () => {
    hasStarted = true;
    onProgress?.();
  });
  try {
    return { message: await stream.finalMessage() };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof Anthropic.APIError && error.headers) return { rejection: toRejection(error) };
    if (error instanceof Error && error.cause) throw unreachable(service, error);
    throw hasStarted ? brokeOff(service) : wrongShape(service);
  }
}

/** Every option that the SDK would otherwise take from the environment or from a profile on disk is set here. */
function createClient(service: AnthropicService): Anthropic {
  const { url, apiKey } = service;
  return new Anthropic({
    apiKey,
    baseURL: url.origin + url.pathname,
    defaultQuery: Object.fromEntries(url.searchParams),
    webhookKey: null,
    logLevel: "off",
    openTelemetry: false,
    // The caller retries and times out, in the same way for every provider.
    maxRetries: 0,
    timeout: MAX_TIMER_MS,
    streamIdleTimeout: null,
    fetch: (address, init = {}) => fetchForSdk(service, address, init),
  });
}

async function fetchForSdk(
  service: AnthropicService,
  address: string | URL | Request,
  init: RequestInit,
): Promise<Response> {
  const headers = [...new Headers(init.headers)].filter(([name]) => SDK_HEADERS.test(name));
  if (service.workspaceId) headers.push(["anthropic-workspace-id", service.workspaceId]);
  const response = await fetchFromService(service, address, { ...init, headers });
  return !response.ok || isEventStream(response) ? response : asEventStream(response);
}

/** Some gateways answer a request for a stream with the whole message, which the SDK would read as no reply. */
async function asEventStream(response: Response): Promise<Response> {
  const body = parseJson(await response.text());
  const isError = typeof body === "object" && body !== null && "error" in body;
  const events = isError
    ? [{ ...body, type: "error" }]
    : [{ type: "message_start", message: body }, { type: "message_stop" }];
  return new Response(
    events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""),
  );
}

function toRejection(error: InstanceType<typeof Anthropic.APIError>): Rejection {
  const { status, type, errorCode, apiMessage, headers } = error;
  const codes = [type, errorCode].join(" ");
  return {
    status: status ?? statusOfType(codes),
    // A gateway's own page has no `apiMessage`. The SDK then puts the status before the page's text.
    message: typeof apiMessage === "string" ? apiMessage : error.message.replace(/^\d+ | \(path: .*\)$/g, ""),
    codes,
    retryAfterMs: headers && requestedWaitMs(headers),
    cause: CAUSES.find(([errorClass]) => error instanceof errorClass)?.[1],
  };
}
