import { ModelError, type ModelRequest } from "@joan-agents/core";
import { retryAfterMs } from "@joan-agents/core/adapter";
import { createParser } from "eventsource-parser";
import { type Service, unreachable } from "./failure.js";
import { type Rejection, readRejection } from "./rejection.js";

/** The longest reply that we ask for takes about 6 MiB as a stream of events. */
const MOST_MIB = 16;
/** Node's `fetch` gives up on a silent server after this long, whatever its signal says. */
const NODE_FETCH_TIMEOUT_MS = 300_000;

/** What a server sent: a stream's events, one whole body (some servers do not stream), or a refusal. */
export type Answer = { events: unknown[] } | { body: unknown } | { rejection: Rejection };

/** Posts JSON to a model server. It throws the signal's reason, or a `ModelError` when there is no whole answer. */
export async function post(
  service: Service,
  payload: object,
  { signal, onProgress }: Pick<ModelRequest, "signal" | "onProgress">,
): Promise<Answer> {
  const { url, headers, apiKey, timeoutMs = 0 } = service;
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...authorization(apiKey), ...headers },
      body: JSON.stringify(payload),
      signal,
      ...(timeoutMs > NODE_FETCH_TIMEOUT_MS && (await withoutNodeTimeouts())),
    });
    const isStream = response.ok && /event-stream/.test(response.headers.get("content-type") ?? "");
    const parts: unknown[] = [];
    if (isStream) {
      // Keep-alive comments are no progress: a gateway sends them while the model behind it hangs.
      const parser = createParser({
        onEvent({ data, event }) {
          if (event !== "ping") onProgress?.();
          if (data !== "[DONE]") parts.push(parseJson(data));
        },
      });
      await readText(service, response, parser.feed);
      parser.feed("\n\n");
    } else {
      let text = "";
      await readText(service, response, (piece) => (text += piece));
      parts.push(parseJson(text));
    }
    const error = response.ok ? parts.find(isError) : parts[0];
    if (error === undefined) return isStream ? { events: parts } : { body: parts[0] };
    return { rejection: readRejection(response.status, error, askedWait(response.headers)) };
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof ModelError ? error : unreachable(service, error);
  }
}

export function authorization(apiKey: string | undefined): Record<string, string> {
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}

/** Hands over a body piece by piece, and hangs up when it passes the size limit. */
export async function readText(
  service: Service,
  response: Response,
  take: (piece: string) => void,
): Promise<void> {
  const decoder = new TextDecoder();
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > MOST_MIB * 2 ** 20) {
      const message = `${service.name} sent a reply that is too large, of over ${MOST_MIB} MiB. Check llm.baseUrl.`;
      throw new ModelError("unavailable", message, { reason: "oversized" });
    }
    take(decoder.decode(chunk, { stream: true }));
  }
}

/** OpenAI and Azure also give a short wait to the millisecond. */
function askedWait(headers: Headers): number | undefined {
  const exact = Number(headers.get("retry-after-ms"));
  return exact > 0 && exact <= 60_000 ? exact : retryAfterMs(headers);
}

/** Text that is not JSON is given back as it is. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function isError(part: unknown): boolean {
  const first: unknown = Array.isArray(part) ? part[0] : part;
  return typeof first === "object" && first !== null && "error" in first && Boolean(first.error);
}

/** It wraps the global dispatcher, so that a proxy which the program has set is still used. */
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
