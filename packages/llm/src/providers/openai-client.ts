import type { ModelRequest } from "@joan-agents/core";
import { parseJson } from "@joan-agents/core/adapter";
import { createParser } from "eventsource-parser";
import * as z from "zod";
import { type HttpService, unreachable } from "./failure.js";
import { fetchFromService, isEventStream, requestedWaitMs } from "./http.js";
import { type Rejection, statusOfType } from "./rejection.js";

/** What a server sent: the events of a stream, or one whole body, because some servers do not stream. */
export type ServerReply = { events: unknown[] } | { body: unknown };

/** Posts a request. Throws the signal's reason, or a `ModelError` when neither a reply nor a refusal arrives. */
export async function postCompletion(
  service: HttpService,
  payload: object,
  { signal, onProgress }: Pick<ModelRequest, "signal" | "onProgress">,
): Promise<ServerReply | { rejection: Rejection }> {
  try {
    const response = await fetchFromService(service, service.url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(payload),
      signal,
    });
    const isStream = response.ok && isEventStream(response);
    const values = isStream ? await readEvents(response, onProgress) : [jsonOrText(await response.text())];
    const error = response.ok ? values.find(isError) : values[0];
    if (error !== undefined) return { rejection: readRejection(response, error) };
    return isStream ? { events: values } : { body: values[0] };
  } catch (error) {
    signal?.throwIfAborted();
    throw unreachable(service, error);
  }
}

async function readEvents({ body }: Response, onProgress?: () => void): Promise<unknown[]> {
  const events: unknown[] = [];
  const parser = createParser({
    onEvent({ data, event }) {
      // A ping is not progress, because a gateway keeps sending them while the model behind it hangs.
      if (event !== "ping") onProgress?.();
      if (data !== "[DONE]") events.push(jsonOrText(data));
    },
  });
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) parser.feed(text);
  parser.feed("\n\n");
  return events;
}

const jsonOrText = (text: string): unknown => parseJson(text) ?? text;

/** Gemini puts its error in an array. */
const unwrapped = (body: unknown): unknown => (Array.isArray(body) ? body[0] : body);

function isError(body: unknown): boolean {
  const value = unwrapped(body);
  return typeof value === "object" && value !== null && "error" in value && Boolean(value.error);
}

const code = z.union([z.string(), z.number()]).nullish().catch(undefined);
const detailSchema = z.object({
  message: z.string(),
  code,
  type: code,
  param: code,
  // OpenRouter's own message is "Provider returned error", and the provider's message is here.
  metadata: z.object({ raw: z.string() }).nullish().catch(undefined),
});
const errorSchema = z.union([
  z.object({ error: detailSchema }).transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }) => detailSchema.parse({ message: error })),
  detailSchema,
]);

/** Reads an error's body. One in no known form, such as a gateway's page, is quoted as text. */
function readRejection({ ok, status, headers }: Response, body: unknown): Rejection {
  const { data: error } = errorSchema.safeParse(unwrapped(body));
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const codes = [error?.code, error?.type, error?.param].join(" ");
  // An error that follows a 200 has its status as its code, or else has only a type.
  const impliedStatus = Number(error?.code) >= 400 ? Number(error?.code) : statusOfType(codes);
  return {
    status: ok ? impliedStatus : status,
    message: error ? [error.message, error.metadata?.raw].filter(Boolean).join(": ") : text,
    codes,
    retryAfterMs: requestedWaitMs(headers),
  };
}
