import {
  InputError,
  type Message,
  type Model,
  ModelError,
  type ModelReply,
  type Usage,
} from "@joan-agents/core";
import OpenAI from "openai";
import * as z from "zod";
import { estimateTokens } from "../prompt/tokens.js";
import { CLAUDE_ALIASES } from "./catalog.js";
import { cutOff, refusal, rejected, type Service, unreachable, wrongShape } from "./failure.js";
import { checkedKey, checkedUrl, type ProviderOptions, passiveClient, priceFor } from "./options.js";

/** The options of `openai`. `contextTokens` is 128,000 by default, or 32,768 with a `baseUrl`. */
export interface OpenAIOptions extends ProviderOptions {
  /** A local server needs none. */
  apiKey?: string;
  /** The model's name on that server. */
  model: string;
}

const MAX_OUTPUT_TOKENS = 16_384;

const count = z.number().nonnegative();
const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }),
});
const responseSchema = z.object({
  choices: z.tuple([choiceSchema], choiceSchema),
  usage: z
    .object({
      prompt_tokens: count.nullish(),
      completion_tokens: count.nullish(),
      prompt_tokens_details: z.object({ cached_tokens: count.nullish() }).nullish(),
    })
    .nullish(),
});

/** A model behind OpenAI's Chat Completions API: OpenAI itself, Ollama, llama.cpp, vLLM and the like. */
export function openai(options: OpenAIOptions): Model {
  const { model: id } = options;
  if (CLAUDE_ALIASES.has(id.toLowerCase())) {
    throw new InputError(
      `"${id}" is an alias for a Claude model, which the openai provider does not know. ` +
        "Set settings.model (and any settings.models) to the name that your server gives its model.",
    );
  }
  const url = checkedUrl(options.baseUrl ?? "https://api.openai.com/v1");
  const keyVariable = "OPENAI_API_KEY";
  const apiKey = options.apiKey ? checkedKey(options.apiKey, keyVariable) : undefined;
  const service: Service = { name: options.baseUrl ? url.origin : "OpenAI", model: id, keyVariable, apiKey };
  const contextTokens = options.contextTokens ?? (options.baseUrl ? 32_768 : 128_000);
  const client = new OpenAI({
    ...passiveClient(options.timeoutMs),
    // The SDK insists on a key, so without one its header is taken off again.
    ...(apiKey ? { apiKey } : { apiKey: "none", defaultHeaders: { Authorization: null } }),
    baseURL: url.origin + (url.pathname === "/" ? "/v1" : url.pathname),
    adminAPIKey: null,
    organization: null,
    project: null,
    webhookSecret: null,
  });

  return {
    id,
    contextTokens,
    price: priceFor(options, id),
    timeoutMs: options.timeoutMs,

    async generate({ system, messages, jsonSchema, signal }) {
      // Local servers hold the model to the schema without showing it, and some ignore it.
      const instructions = `${system}\n\nReply with one JSON object of this schema:\n${JSON.stringify(jsonSchema)}`;
      const turns = [{ role: "system" as const, content: instructions }, ...alternate(messages)];
      const inputTokens = estimateTokens(turns.map(({ content }) => content).join(""));
      const body = {
        model: id,
        messages: turns,
        // vLLM refuses a request whose prompt and output limit together exceed the context.
        max_completion_tokens: Math.max(256, Math.min(MAX_OUTPUT_TOKENS, contextTokens - inputTokens)),
        response_format: {
          type: "json_schema",
          json_schema: { name: "reply", strict: true, schema: { ...jsonSchema } },
        },
      } satisfies OpenAI.ChatCompletionCreateParamsNonStreaming;

      const response = await client.chat.completions.create(body, { signal }).catch((error: unknown) => {
        signal?.throwIfAborted();
        if (!(error instanceof OpenAI.APIError) || !error.status) throw unreachable(service, error);
        const { status, headers, code } = error;
        throw rejected(service, { status, headers, code, message: error.message.replace(/^\d{3} /, "") });
      });
      return toReply(service, response, inputTokens);
    },
  };
}

/** Many local chat templates refuse two turns in a row from one side. */
function alternate(messages: Message[]): { role: Message["role"]; content: string }[] {
  const turns: { role: Message["role"]; content: string }[] = [];
  for (const { role, text } of messages) {
    const last = turns.at(-1);
    if (last?.role === role) last.content += `\n\n${text}`;
    else turns.push({ role, content: text });
  }
  return turns;
}

function toReply(service: Service, response: unknown, estimatedInput: number): ModelReply {
  const { data } = responseSchema.safeParse(response);
  if (!data) throw wrongShape(service);
  const [{ message, finish_reason: reason }] = data.choices;
  const text = message.content ?? "";
  // A server that reports no usage must not escape the budget.
  const usage: Usage = {
    inputTokens: data.usage?.prompt_tokens || estimatedInput,
    outputTokens: data.usage?.completion_tokens || estimateTokens(text),
    cacheReadTokens: data.usage?.prompt_tokens_details?.cached_tokens ?? 0,
  };

  if (message.refusal || reason === "content_filter") throw refusal(service, message.refusal, usage);
  if (reason === "length") throw cutOff(usage);
  if (reason === "tool_calls" || reason === "function_call") {
    throw new ModelError("bad-output", "The reply called a function, and none is offered.", { usage });
  }
  if (reason === "abort" || reason === "error") {
    throw new ModelError("unavailable", `${service.name} broke off its reply.`, { usage });
  }
  // Servers have their own words for a normal end, such as `eos`. Validation catches a reply that is not whole.
  return { text, turn: { role: "assistant", text }, usage };
}
