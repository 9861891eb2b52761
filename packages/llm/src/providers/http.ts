import { ModelError } from "@joan-agents/core";
import { retryAfterMs } from "@joan-agents/core/adapter";
import type { HttpService } from "./failure.js";

/** The longest reply that we ask for takes about 6 MiB as a stream of events. */
const MAX_REPLY_MIB = 16;
/** Node's `fetch` gives up on a silent server after this long, whatever its signal says. */
const NODE_FETCH_TIMEOUT_MS = 300_000;

/** Calls `fetch` with the service's key. Reading the body throws a `ModelError` once it passes the size limit. */
export async function fetchFromService(
  service: HttpService,
  url: string | URL | Request,
  init: RequestInit,
): Promise<Response> {
  const { apiKey, timeoutMs = 0 } = service;
  const headers = new Headers(init.headers);
  if (apiKey) headers.set("authorization", `Bearer ${apiKey}`);
  const response = await fetch(url, {
    ...init,
    headers,
    ...(timeoutMs > NODE_FETCH_TIMEOUT_MS && (await withoutNodeTimeouts())),
  });
  return new Response(response.body?.pipeThrough(sizeLimit(service)), {
    status: response.status,
    headers: response.headers,
  });
}

export function isEventStream({ headers }: Response): boolean {
  return /event-stream/.test(headers.get("content-type") ?? "");
}

/** The wait that a refusal asks for. OpenAI and Azure give a short one in milliseconds. */
export function requestedWaitMs(headers: Headers): number | undefined {
  const exact = Number(headers.get("retry-after-ms"));
  return exact > 0 && exact <= 60_000 ? exact : retryAfterMs(headers);
}

function sizeLimit({ name }: HttpService): TransformStream<Uint8Array, Uint8Array> {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes <= MAX_REPLY_MIB * 2 ** 20) return controller.enqueue(chunk);
      const message = `${name} sent a reply that is too large, of over ${MAX_REPLY_MIB} MiB. Check llm.baseUrl.`;
      throw new ModelError("unavailable", message, { reason: "oversized" });
    },
  });
}

/** Wraps the global dispatcher, so that a proxy which the program has set is still used. */
async function withoutNodeTimeouts(): Promise<object> {
  const { default: undici } = await import("undici");
  const dispatcher = undici
    .getGlobalDispatcher()
    .compose(
      (dispatch) => (options, handler) =>
        dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
    );
  return { dispatcher };
}
