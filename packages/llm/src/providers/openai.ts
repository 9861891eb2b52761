import { InputError, type Message, type Model, type ModelRequest } from "@joan-agents/core";
import { estimateTokens } from "../prompt/tokens.js";
import { CLAUDE_ALIASES } from "./catalog.js";
import { cutPrompt, fitsContext, looksCut, ollamaContext } from "./cut-prompt.js";
import type { Service } from "./failure.js";
import { post } from "./http.js";
import { dialectFields, firstDialect, nextDialect } from "./openai-dialect.js";
import { type Completion, checkEnding, readCompletion } from "./openai-reply.js";
import { checkedHeader, checkedUrl, type ProviderOptions, priceFor } from "./options.js";
import { rejected } from "./rejection.js";

/** The options of `openai`. `contextTokens` is 128,000 by default, or 32,768 with a `baseUrl`. */
export interface OpenAIOptions extends ProviderOptions {
  /** A local server needs none. */
  apiKey?: string;
  /** The model's name on that server. */
  model: string;
}

/** A model behind OpenAI's Chat Completions API: OpenAI itself, Ollama, llama.cpp, vLLM and the like. */
export function openai(options: OpenAIOptions): Model {
  const { model: id, baseUrl, timeoutMs } = options;
  if (CLAUDE_ALIASES.has(id.toLowerCase())) {
    throw new InputError(
      `"${id}" is an alias for a Claude model, which the openai provider does not know. ` +
        "Set settings.model (and any settings.models) to the name that your server gives its model.",
    );
  }
  const url = checkedUrl(baseUrl ?? "https://api.openai.com");
  url.pathname = `${url.pathname.replace(/\/$/, "") || "/v1"}/chat/completions`;
  const service: Service = {
    name: baseUrl ? url.origin : "OpenAI",
    model: id,
    keyVariable: "OPENAI_API_KEY",
    apiKey: options.apiKey ? checkedHeader(options.apiKey, "The API key (OPENAI_API_KEY)") : undefined,
    url,
    headers: {},
    timeoutMs,
  };
  const contextTokens = options.contextTokens ?? (baseUrl ? 32_768 : 128_000);
  let dialect = firstDialect(url);

  async function complete(request: ModelRequest, mostOutputTokens?: number): Promise<Completion> {
    const messages = toTurns(request);
    const estimate = estimateTokens(messages.map(({ content }) => content).join(""));
    // vLLM refuses a request whose prompt and output limit together exceed the context.
    const room = mostOutputTokens ?? Math.max(256, contextTokens - estimate);
    for (let tried = dialect; ; ) {
      const answer = await post(
        service,
        { model: id, messages, ...dialectFields(tried, request, room) },
        request,
      );
      if (!("rejection" in answer)) {
        dialect = tried;
        return readCompletion(service, answer, estimate);
      }
      const next = nextDialect(tried, answer.rejection);
      if (!next) throw rejected(service, answer.rejection);
      tried = next;
    }
  }

  /** A count that looks like a context can be chance. It is the context if a longer prompt has the same count. */
  async function contextByTrial(
    request: ModelRequest,
    { promptTokens, usage }: Completion,
  ): Promise<number | undefined> {
    if (!baseUrl || !promptTokens || !looksCut(promptTokens)) return undefined;
    const longer = { ...request, system: `${request.system}\n\nKeep to the schema that follows.` };
    const trial = await complete(longer, 16);
    usage.inputTokens += trial.usage.inputTokens;
    usage.outputTokens += trial.usage.outputTokens;
    return trial.promptTokens === promptTokens ? promptTokens : undefined;
  }

  return {
    id,
    contextTokens,
    price: priceFor(options, id),
    timeoutMs,

    async generate(request) {
      const completion = await complete(request);
      const { text, usage, promptTokens } = completion;
      const told = completion.isOllama ? await ollamaContext(service, request.signal) : undefined;
      const served = told ?? (await contextByTrial(request, completion));
      if (served && !fitsContext(request.messages, usage, served)) {
        throw cutPrompt(service, served, contextTokens, usage);
      }
      checkEnding(service, completion);
      const turn: Message = { role: "assistant", text, native: { inputTokens: promptTokens } };
      return { text, turn, usage, servedContextTokens: served };
    },
  };
}

function toTurns({ system, messages, jsonSchema }: ModelRequest): { role: string; content: string }[] {
  // Local servers hold the model to the schema without showing it, and some ignore it.
  const schema = `Reply with one JSON object of this schema:\n${JSON.stringify(jsonSchema)}`;
  const turns = [{ role: "system", content: `${system}\n\n${schema}` }];
  for (const { role, text } of messages) {
    // Many local chat templates refuse two turns in a row from one side.
    const last = turns.at(-1);
    if (last?.role === role) last.content += `\n\n${text}`;
    else turns.push({ role, content: text });
  }
  return turns;
}
