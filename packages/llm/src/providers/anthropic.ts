import type Anthropic from "@anthropic-ai/sdk";
import type { Message, Model, ModelReply, ModelRequest } from "@joan-agents/core";
import { withNonEmptyLists } from "../reply/json-schema.js";
import type { AnthropicService } from "./anthropic-client.js";
import { imageBlock, toReply } from "./anthropic-message.js";
import { claudeModel } from "./catalog.js";
import { checkedHeader, type ProviderOptions, serverUrl } from "./options.js";
import { rejected } from "./rejection.js";
import { withSchemaOutline } from "./schema-outline.js";

/** The options of `anthropic`. */
export interface AnthropicOptions extends ProviderOptions {
  apiKey: string;
  /** `opus`, `sonnet`, `haiku` or a model's id. */
  model: string;
  /** Needed by a key that does not belong to one workspace. */
  workspaceId?: string;
}

/** The model's thinking counts towards this limit too. */
const MAX_OUTPUT_TOKENS = 20_000;
const CACHED = { type: "ephemeral" } as const;
const SCHEMA_TOO_LARGE = /grammar is too large|schema is too (?:large|complex)/i;

/** A Claude model, with structured output and prompt caching. Anthropic's SDK is loaded at the first request. */
export function anthropic(options: AnthropicOptions): Model {
  const model = claudeModel(options.model, options);
  const service = serviceFor(model.id, options);
  /** The schemas, as JSON, that the API could not compile. They go in the prompt from then on. */
  const refusedSchemas = new Set<string>();

  async function generate(request: ModelRequest): Promise<ModelReply> {
    const { streamMessage } = await import("./anthropic-client.js");
    const schema = JSON.stringify(request.jsonSchema);
    const schemaInPrompt = refusedSchemas.has(schema);
    const result = await streamMessage(service, toParams(model.id, request, schemaInPrompt), request);
    if ("message" in result) return toReply(service, result.message);
    if (schemaInPrompt || !SCHEMA_TOO_LARGE.test(result.rejection.message)) {
      throw rejected(service, result.rejection, request);
    }
    refusedSchemas.add(schema);
    return generate(request);
  }

  return { ...model, generate };
}

function serviceFor(model: string, options: AnthropicOptions): AnthropicService {
  const { baseUrl, workspaceId, timeoutMs } = options;
  const keyVariable = "ANTHROPIC_API_KEY";
  const apiKey = checkedHeader(options.apiKey, `The API key (${keyVariable})`);
  const url = serverUrl(baseUrl ?? "https://api.anthropic.com", { apiKey, keyVariable });
  url.pathname = url.pathname.replace(/(?:\/v1)?\/?$/, "/");
  return {
    name: baseUrl ? url.origin : "Anthropic",
    model,
    keyVariable,
    apiKey,
    url,
    timeoutMs,
    workspaceId: workspaceId && checkedHeader(workspaceId, "The workspace id (ANTHROPIC_WORKSPACE_ID)"),
  };
}

/** Current models refuse sampling parameters, a prefilled reply, a forced tool and any setting of `thinking`. */
function toParams(
  model: string,
  request: ModelRequest,
  schemaInPrompt: boolean,
): Anthropic.MessageStreamParams {
  const { messages, jsonSchema, boundedSchema } = request;
  const system = schemaInPrompt ? withSchemaOutline(request.system, jsonSchema) : request.system;
  const schema = { ...(boundedSchema ? withNonEmptyLists(boundedSchema) : jsonSchema) };
  return {
    model,
    max_tokens: MAX_OUTPUT_TOKENS,
    system: [{ type: "text", text: system, cache_control: CACHED }],
    messages: messages.map(toMessageParam),
    ...(!schemaInPrompt && { output_config: { format: { type: "json_schema", schema } } }),
    // Writing to the cache costs extra, so a conversation is cached only once it has a second turn.
    ...(messages.length > 1 && { cache_control: CACHED }),
  };
}

function toMessageParam({ role, text, images = [], native }: Message): Anthropic.MessageParam {
  if (native) return { role, content: native as Anthropic.ContentBlockParam[] };
  return { role, content: images.length > 0 ? [...images.map(imageBlock), { type: "text", text }] : text };
}
