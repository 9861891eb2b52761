import type Anthropic from "@anthropic-ai/sdk";
import { type Image, ModelError, type ModelReply, type Usage } from "@joan-agents/core";
import * as z from "zod";
import { cutOff, declined, type Service, wrongShape } from "./failure.js";

const count = z.number().nonnegative();
const usageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_creation_input_tokens: count.nullish(),
  cache_read_input_tokens: count.nullish(),
});
const messageSchema = z.object({
  // Unknown fields are kept, because a thinking block must be sent back exactly as it came.
  content: z.array(z.looseObject({ type: z.string(), text: z.string().optional() })),
  stop_reason: z.string().nullable(),
  stop_details: z.object({ category: z.string().nullish(), explanation: z.string().nullish() }).nullish(),
  usage: usageSchema,
});

/** Checks a message, because a gateway can send anything, and throws unless the model finished normally. */
export function toReply(service: Service, message: unknown): ModelReply {
  const { data } = messageSchema.safeParse(message);
  if (!data) throw wrongShape(service);
  const usage = toUsage(data.usage);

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
    // No tools are offered, so `tool_use` and `pause_turn` are treated like an unknown reason.
    default:
      throw new ModelError("bad-output", `The reply ended early (${data.stop_reason?.slice(0, 40)}).`, {
        usage,
      });
  }
}

function toUsage(usage: z.infer<typeof usageSchema>): Usage {
  const cacheReadTokens = usage.cache_read_input_tokens ?? 0;
  const cacheWriteTokens = usage.cache_creation_input_tokens ?? 0;
  return {
    inputTokens: usage.input_tokens + cacheReadTokens + cacheWriteTokens,
    outputTokens: usage.output_tokens,
    cacheReadTokens,
    cacheWriteTokens,
  };
}

export function imageBlock({ mediaType, data }: Image): Anthropic.ImageBlockParam {
  return { type: "image", source: { type: "base64", media_type: mediaType, data } };
}
