// A prompt that is longer than its context makes Ollama drop the oldest turns, then cut what is left, and answer as
// if nothing had happened. The reply's token counts are the only trace.
import { type Message, ModelError, type Usage } from "@joan-agents/core";
import * as z from "zod";
import { estimateTokens } from "../prompt/tokens.js";
import type { HttpService, Service } from "./failure.js";
import { fetchFromService } from "./http.js";

const loadedSchema = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.number() })),
});

/** An assistant turn keeps the size of its prompt as its `native` form. */
const turnSchema = z.object({ inputTokens: z.number() });

/** The context that Ollama gave the model. `undefined` when its own API is out of reach, as behind a gateway. */
export async function ollamaContext(service: HttpService, signal?: AbortSignal): Promise<number | undefined> {
  const url = new URL(`../../api/ps${service.url.search}`, service.url);
  const names = [service.model, `${service.model}:latest`].map((name) => name.toLowerCase());
  try {
    const response = await fetchFromService(service, url, { signal });
    const { models } = loadedSchema.parse(await response.json());
    return models.find(({ name }) => names.includes(name.toLowerCase()))?.context_length || undefined;
  } catch {
    return undefined;
  }
}

/** Whether a server with a context of `served` tokens can have held all of `messages`, and its reply too. */
export function fitsContext(messages: Message[], usage: Usage, served: number): boolean {
  if (usage.inputTokens + usage.outputTokens > served) return false;
  // After dropping turns, the server reports a count that fits. So compare this prompt with the previous one.
  const last = messages.findLastIndex(({ role }) => role === "assistant");
  const { data: before } = turnSchema.safeParse(messages[last]?.native);
  if (!before) return true;
  const added = estimateTokens(messages.slice(last).reduce((all, { text }) => all + text, ""));
  return usage.inputTokens > before.inputTokens && before.inputTokens + added <= served;
}

/** Contexts are nearly always powers of two, and a prompt that was cut has exactly that many tokens. */
export function looksTruncated(promptTokens: number): boolean {
  return promptTokens >= 2048 && Number.isInteger(Math.log2(promptTokens));
}

export function truncatedPrompt(
  service: Service,
  served: number,
  contextTokens: number,
  usage: Usage,
): ModelError {
  const remedy =
    served < contextTokens
      ? `Start Ollama with OLLAMA_CONTEXT_LENGTH=${contextTokens}, or set llm.contextTokens to what the server has.`
      : "Raise OLLAMA_CONTEXT_LENGTH, or lower llm.contextTokens: this model takes more tokens for a text than most.";
  const message = `${service.name} cut the prompt to its context of ${served} tokens, so the reply was not used. ${remedy}`;
  return new ModelError("invalid", message, { reason: "cut-prompt", usage });
}
