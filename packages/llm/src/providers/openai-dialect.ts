import type { ModelRequest } from "@joan-agents/core";
import type { Rejection } from "./rejection.js";
import { withoutDescriptions } from "./schema-outline.js";

/** The ways in which servers that speak Chat Completions differ. A server reveals them only by refusing a request. */
export interface Dialect {
  limitKey: "max_tokens" | "max_completion_tokens";
  maxOutputTokens: number;
  format: "bounded-schema" | "schema" | "json-object";
  streams: boolean;
  /** Whether it takes `stream_options`, without which most servers leave the usage out of a stream. */
  streamOptions: boolean;
  /** Whether the server shows the model the schema in `response_format`. Most only constrain the reply to it. */
  showsSchema: boolean;
}

/** OpenAI's reasoning models refuse `max_tokens`. Mistral refuses `max_completion_tokens`, and Ollama ignores it. */
export function firstDialect({ hostname }: URL): Dialect {
  const isOpenAI = /(?:^|\.)(?:openai|azure)\.com$/.test(hostname);
  return {
    limitKey: isOpenAI ? "max_completion_tokens" : "max_tokens",
    maxOutputTokens: 16_384,
    format: "bounded-schema",
    streams: true,
    streamOptions: true,
    // Azure also hosts other makers' models, on other servers.
    showsSchema: /(?:^|\.)openai\.(?:azure\.)?com$/.test(hostname),
  };
}

/** An output limit that every model in use accepts. */
const SAFE_OUTPUT_TOKENS = 4096;

/**
 * The dialect to try after a request was refused for its form, which costs nothing. `undefined` when the refusal is
 * about something else. Each change is made once at most, so the attempts are finite.
 */
export function nextDialect(tried: Dialect, { status, codes, message }: Rejection): Dialect | undefined {
  if (status !== 400 && status !== 422) return undefined;
  const mentions = (pattern: RegExp): boolean => pattern.test(`${codes} ${message}`);
  if (
    tried.limitKey === "max_tokens" &&
    mentions(/use .?max_completion_tokens|unsupported.{0,20}max_tokens/i)
  ) {
    return { ...tried, limitKey: "max_completion_tokens" };
  }
  if (tried.maxOutputTokens > SAFE_OUTPUT_TOKENS && mentions(/max_(?:completion_)?tokens/)) {
    return { ...tried, maxOutputTokens: SAFE_OUTPUT_TOKENS };
  }
  if (tried.streams && tried.streamOptions && mentions(/stream_options/))
    return { ...tried, streamOptions: false };
  if (tried.streams && mentions(/\bstream(?:ing)?\b/i)) return { ...tried, streams: false };
  if (tried.format === "json-object" || !mentions(/schema|response_format|grammar/i)) return undefined;
  const takesNoSchema = tried.format === "schema" || mentions(/json_object|response_format.? type/i);
  return takesNoSchema
    ? { ...tried, format: "json-object", showsSchema: false }
    : { ...tried, format: "schema" };
}

/** The fields of a request that depend on the dialect. `room` is the most tokens that the reply may take. */
export function dialectFields(dialect: Dialect, request: ModelRequest, room: number): object {
  const { limitKey, maxOutputTokens, format, streams, streamOptions, showsSchema } = dialect;
  const described = (format === "bounded-schema" && request.boundedSchema) || request.jsonSchema;
  const schema = showsSchema ? described : withoutDescriptions(described);
  return {
    [limitKey]: Math.min(maxOutputTokens, room),
    response_format:
      format === "json-object"
        ? { type: "json_object" }
        : { type: "json_schema", json_schema: { name: "reply", strict: true, schema } },
    ...(streams && { stream: true }),
    ...(streams && streamOptions && { stream_options: { include_usage: true } }),
  };
}
