import { ModelError, type Usage } from "@joan-agents/core";
import * as z from "zod";
import { estimateTokens } from "../prompt/tokens.js";
import { brokeOff, cutOff, declined, type Service, wrongShape } from "./failure.js";
import type { ServerReply } from "./openai-client.js";

const count = z.number().nonnegative().nullish();
// Mistral's reasoning models send a list of parts, of which only some are text.
const parts = z.array(z.object({ text: z.string().optional() }));
const contentSchema = z.object({
  content: z.union([z.string(), parts.transform((all) => all.map(({ text }) => text).join(""))]).nullish(),
  refusal: z.string().nullish(),
});

/** A whole reply, or one chunk of a stream: the first has a `message` where the second has a `delta`. */
const chunkSchema = z.object({
  system_fingerprint: z.string().nullish(),
  choices: z
    .array(
      z.object({
        finish_reason: z.string().nullish(),
        message: contentSchema.nullish(),
        delta: contentSchema.nullish(),
      }),
    )
    .nullish(),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      total_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
    })
    .nullish(),
});

/** A reply of the Chat Completions API. */
export interface Completion {
  text: string;
  refusal: string;
  finishReason: string | undefined;
  usage: Usage;
  /** The server's own count, where `usage` may hold our estimate. */
  promptTokens: number | undefined;
  isOllama: boolean;
}

export function readCompletion(service: Service, reply: ServerReply, estimatedInput: number): Completion {
  const { data: chunks = [] } = z.array(chunkSchema).safeParse("body" in reply ? [reply.body] : reply.events);
  const choices = chunks.flatMap((chunk) => chunk.choices?.slice(0, 1) ?? []);
  const contents = choices.flatMap(({ message, delta }) => delta ?? message ?? []);
  if (contents.length === 0) throw wrongShape(service);
  const finishReason = choices.findLast((choice) => choice.finish_reason)?.finish_reason ?? undefined;
  const isOllama = chunks.some((chunk) => chunk.system_fingerprint === "fp_ollama");
  // Ollama ends a stream this way when its model keeps repeating a token. That calls for a repair, not a retry.
  if ("events" in reply && !finishReason && !isOllama) throw brokeOff(service);

  const text = contents.map(({ content }) => content).join("");
  const counts = chunks.findLast(({ usage }) => usage)?.usage;
  const promptTokens = counts?.prompt_tokens || undefined;
  // Gemini may count thinking only in the total.
  const beyondPrompt = promptTokens ? (counts?.total_tokens ?? 0) - promptTokens : 0;
  return {
    text,
    refusal: contents.map(({ refusal }) => refusal).join(""),
    finishReason,
    // A server that reports no usage must not escape the budget.
    usage: {
      inputTokens: promptTokens ?? estimatedInput,
      outputTokens: Math.max(counts?.completion_tokens ?? 0, beyondPrompt) || estimateTokens(text),
      cacheReadTokens: counts?.prompt_tokens_details?.cached_tokens ?? 0,
    },
    promptTokens,
    isOllama,
  };
}

/** Servers have their own words for a normal end, such as `eos`, so only the known bad ones are refused. */
export function checkEnding(service: Service, { refusal, finishReason, usage }: Completion): void {
  if (refusal || finishReason === "content_filter") throw declined(service, refusal, usage);
  if (finishReason === "length") throw cutOff(usage);
  if (finishReason === "tool_calls" || finishReason === "function_call") {
    throw new ModelError("bad-output", "The reply called a function, and none is offered.", { usage });
  }
  if (finishReason === "abort" || finishReason === "error") throw brokeOff(service, usage);
}
