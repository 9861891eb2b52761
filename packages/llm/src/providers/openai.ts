import { InputError, type Message, type Model, type ModelRequest } from "@joan-agents/core";
import { estimateTokens } from "../prompt/tokens.js";
import { CLAUDE_ALIASES } from "./catalog.js";
import type { HttpService } from "./failure.js";
import { postCompletion } from "./openai-client.js";
import { dialectFields, firstDialect, nextDialect } from "./openai-dialect.js";
import { type Completion, checkEnding, readCompletion } from "./openai-reply.js";
import { checkedHeader, type ProviderOptions, priceFor, serverUrl } from "./options.js";
import { rejected } from "./rejection.js";
import { withSchemaOutline } from "./schema-outline.js";
import { fitsContext, looksTruncated, ollamaContext, truncatedPrompt } from "./truncated-prompt.js";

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
  const keyVariable = "OPENAI_API_KEY";
  const apiKey = options.apiKey ? checkedHeader(options.apiKey, `The API key (${keyVariable})`) : undefined;
  const url = serverUrl(baseUrl ?? "https://api.openai.com", { apiKey, keyVariable });
  url.pathname = `${url.pathname.replace(/\/$/, "") || "/v1"}/chat/completions`;
  const name = baseUrl ? url.origin : "OpenAI";
  const service: HttpService = { name, model: id, keyVariable, apiKey, url, timeoutMs };
  const contextTokens = options.contextTokens ?? (baseUrl ? 32_768 : 128_000);
  let dialect = firstDialect(url);

  async function complete(request: ModelRequest, maxOutputTokens?: number): Promise<Completion> {
    const turns = joinTurns(request.messages);
    for (let tried = dialect; ; ) {
      const system = tried.showsSchema
        ? request.system
        : withSchemaOutline(request.system, request.jsonSchema);
      const estimate = estimateTokens(system + turns.map(({ text }) => text).join(""));
      // vLLM refuses a request whose prompt and output limit together exceed the context.
      const room = maxOutputTokens ?? Math.max(256, contextTokens - estimate);
      const messages = [{ role: "system", content: system }, ...turns.map(toChatMessage)];
      const payload = { model: id, messages, ...dialectFields(tried, request, room) };
      const reply = await postCompletion(service, payload, request);
      if (!("rejection" in reply)) {
        dialect = tried;
        return readCompletion(service, reply, estimate);
      }
      const next = nextDialect(tried, reply.rejection);
      if (!next) throw rejected(service, reply.rejection, request);
      tried = next;
    }
  }

  /** A token count may be a power of two by chance. It is the context size if a longer prompt gets the same count. */
  async function contextByTrial(
    request: ModelRequest,
    { promptTokens, usage }: Completion,
  ): Promise<number | undefined> {
    if (!baseUrl || !promptTokens || !looksTruncated(promptTokens)) return undefined;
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
      const reported = completion.isOllama ? await ollamaContext(service, request.signal) : undefined;
      const served = reported ?? (await contextByTrial(request, completion));
      if (served && !fitsContext(request.messages, usage, served)) {
        throw truncatedPrompt(service, served, contextTokens, usage);
      }
      checkEnding(service, completion);
      const turn: Message = { role: "assistant", text, native: { inputTokens: promptTokens } };
      return { text, turn, usage, servedContextTokens: served };
    },
  };
}

/** Many local chat templates refuse two turns in a row from one side, so such turns are joined. */
function joinTurns(messages: Message[]): Message[] {
  const turns: Required<Omit<Message, "native">>[] = [];
  for (const { role, text, images = [] } of messages) {
    const last = turns.at(-1);
    if (last?.role === role) {
      last.text += `\n\n${text}`;
      last.images.push(...images);
    } else turns.push({ role, text, images: [...images] });
  }
  return turns;
}

function toChatMessage({ role, text, images = [] }: Message): object {
  if (images.length === 0) return { role, content: text };
  const pictures = images.map(({ mediaType, data }) => ({
    type: "image_url",
    // With the default detail, the newest models of OpenAI do not scale a large image down, and bill all of it.
    image_url: { url: `data:${mediaType};base64,${data}`, detail: "high" },
  }));
  return { role, content: [...pictures, { type: "text", text }] };
}
