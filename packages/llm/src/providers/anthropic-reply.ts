import { ModelError, type ModelReply, type Usage } from "@joan-agents/core";
import * as z from "zod";
import { brokeOff, cutOff, declined, type Service, wrongShape } from "./failure.js";

const count = z.number().nonnegative();
const messageSchema = z.object({
  // Loose, because a thinking block must go back with every field that it came with.
  content: z.array(z.looseObject({ type: z.string(), text: z.string().optional() })),
  stop_reason: z.string().nullable(),
  stop_details: z.object({ category: z.string().nullish(), explanation: z.string().nullish() }).nullish(),
  usage: z.object({
    input_tokens: count,
    output_tokens: count,
    cache_creation_input_tokens: count.nullish(),
    cache_read_input_tokens: count.nullish(),
  }),
});

const fields = z.record(z.string(), z.unknown());
const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message_start"), message: z.object({ usage: fields }) }),
  z.object({ type: z.literal("content_block_start"), index: count, content_block: fields }),
  z.object({ type: z.literal("content_block_delta"), index: count, delta: fields }),
  z.object({ type: z.literal("message_delta"), delta: fields, usage: fields.nullish() }),
]);

/** Joins a stream's events into the message that would have come whole. Events of other types are skipped. */
export function joinEvents(service: Service, events: unknown[]): unknown {
  const blocks = new Map<number, Record<string, unknown>>();
  const usage: Record<string, unknown> = {};
  let ending: object | undefined;
  for (const { data: event } of events.map((each) => eventSchema.safeParse(each))) {
    if (event?.type === "message_start") Object.assign(usage, event.message.usage);
    if (event?.type === "content_block_start") blocks.set(event.index, event.content_block);
    if (event?.type === "content_block_delta") {
      const block = blocks.get(event.index) ?? {};
      for (const key of ["text", "thinking", "signature"]) {
        if (typeof event.delta[key] === "string") block[key] = `${block[key] ?? ""}${event.delta[key]}`;
      }
    }
    if (event?.type === "message_delta") {
      ending = event.delta;
      for (const [key, value] of Object.entries(event.usage ?? {})) usage[key] = value ?? usage[key];
    }
  }
  if (!ending) throw brokeOff(service);
  return { ...ending, content: [...blocks.values()], usage };
}

export function toReply(service: Service, message: unknown): ModelReply {
  const { data } = messageSchema.safeParse(message);
  if (!data) throw wrongShape(service);
  const cacheReadTokens = data.usage.cache_read_input_tokens ?? 0;
  const cacheWriteTokens = data.usage.cache_creation_input_tokens ?? 0;
  const usage: Usage = {
    inputTokens: data.usage.input_tokens + cacheReadTokens + cacheWriteTokens,
    outputTokens: data.usage.output_tokens,
    cacheReadTokens,
    cacheWriteTokens,
  };

  switch (data.stop_reason) {
    case "end_turn":
    case "stop_sequence": {
      const text = data.content.map((block) => (block.type === "text" ? block.text : "")).join("");
      return { text, turn: { role: "assistant", text, native: data.content }, usage };
    }
    case "refusal":
      throw declined(service, data.stop_details?.explanation ?? data.stop_details?.category, usage);
    case "max_tokens":
      throw cutOff(usage);
    case "model_context_window_exceeded":
      throw new ModelError("too-long", `The reply did not fit the context of ${service.model}.`, { usage });
    case "schema_enforcement_failed":
      throw new ModelError("bad-output", "The reply broke the schema.", { usage });
    // No tools are offered, so `tool_use` and `pause_turn` are as wrong as a reason that is new.
    default:
      throw new ModelError("bad-output", `The reply ended early (${data.stop_reason?.slice(0, 40)}).`, {
        usage,
      });
  }
}
