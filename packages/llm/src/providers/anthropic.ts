import Anthropic from "@anthropic-ai/sdk";
import { type Message, type Model, ModelError, type ModelReply, type Usage } from "@joan-agents/core";
import * as z from "zod";
import { CLAUDE_ALIASES, claudeListing } from "./catalog.js";
import { cutOff, refusal, rejected, type Service, unreachable, wrongShape } from "./failure.js";
import { checkedKey, checkedUrl, type ProviderOptions, passiveClient, priceFor } from "./options.js";

/** The options of `anthropic`. */
export interface AnthropicOptions extends ProviderOptions {
  apiKey: string;
  /** `opus`, `sonnet`, `haiku` or a model's id. */
  model: string;
}

/** Thinking counts towards this. */
const MAX_OUTPUT_TOKENS = 20_000;
const CACHED = { type: "ephemeral" } as const;

const count = z.number().nonnegative();
const responseSchema = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  stop_reason: z.string().nullable(),
  stop_details: z.object({ category: z.string().nullish(), explanation: z.string().nullish() }).nullish(),
  usage: z.object({
    input_tokens: count,
    output_tokens: count,
    cache_creation_input_tokens: count.nullish(),
    cache_read_input_tokens: count.nullish(),
  }),
});

/** A Claude model, with structured output and prompt caching. */
export function anthropic(options: AnthropicOptions): Model {
  const id = CLAUDE_ALIASES.get(options.model.toLowerCase()) ?? options.model;
  const aliases = [...CLAUDE_ALIASES].filter(([, target]) => target === id).map(([alias]) => alias);
  const listing = claudeListing(id);
  const url = checkedUrl(options.baseUrl ?? "https://api.anthropic.com");
  const keyVariable = "ANTHROPIC_API_KEY";
  const apiKey = checkedKey(options.apiKey, keyVariable);
  const service: Service = {
    name: options.baseUrl ? url.origin : "Anthropic",
    model: id,
    keyVariable,
    apiKey,
  };
  const client = new Anthropic({
    ...passiveClient(options.timeoutMs),
    apiKey,
    // The SDK adds `/v1` itself.
    baseURL: url.origin + url.pathname.replace(/(?:\/v1)?\/?$/, ""),
    webhookKey: null,
  });

  return {
    id,
    contextTokens: options.contextTokens ?? listing.contextTokens,
    price: priceFor(options, id, ...aliases) ?? listing.price,
    timeoutMs: options.timeoutMs,

    async generate({ system, messages, jsonSchema, signal }) {
      // Current models refuse sampling parameters, a prefilled reply, a forced tool and any setting of `thinking`.
      const body = {
        model: id,
        max_tokens: MAX_OUTPUT_TOKENS,
        system: [{ type: "text", text: system, cache_control: CACHED }],
        messages: messages.map(toParam),
        output_config: { format: { type: "json_schema", schema: { ...jsonSchema } } },
        // Writing to the cache costs extra, which pays only in a conversation that has shown that it goes on.
        ...(messages.length > 1 && { cache_control: CACHED }),
      } satisfies Anthropic.MessageCreateParamsNonStreaming;

      const response = await client.messages.create(body, { signal }).catch((error: unknown) => {
        signal?.throwIfAborted();
        if (!(error instanceof Anthropic.APIError) || !error.status) throw unreachable(service, error);
        const { status, headers, errorCode: code } = error;
        throw rejected(service, { status, headers, code, message: error.apiMessage ?? error.message });
      });
      return toReply(service, response);
    },
  };
}

function toParam({ role, text, native }: Message): Anthropic.MessageParam {
  return { role, content: (native as Anthropic.ContentBlockParam[] | undefined) ?? text };
}

function toReply(service: Service, response: Anthropic.Message): ModelReply {
  const { data } = responseSchema.safeParse(response);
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
      return { text, turn: { role: "assistant", text, native: response.content }, usage };
    }
    case "refusal":
      throw refusal(service, data.stop_details?.explanation ?? data.stop_details?.category, usage);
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
