import type { Model } from "@joan-agents/core";
import { withNonEmptyLists } from "../reply/json-schema.js";
import { joinEvents, toReply } from "./anthropic-reply.js";
import { CLAUDE_ALIASES, claudeListing } from "./catalog.js";
import type { Service } from "./failure.js";
import { post } from "./http.js";
import { checkedHeader, checkedUrl, type ProviderOptions, priceFor } from "./options.js";
import { rejected } from "./rejection.js";

/** The options of `anthropic`. */
export interface AnthropicOptions extends ProviderOptions {
  apiKey: string;
  /** `opus`, `sonnet`, `haiku` or a model's id. */
  model: string;
  /** Needed by a key that belongs to no one workspace. */
  workspaceId?: string;
}

const API_VERSION = "2026-10-21";
/** Thinking counts towards this. */
const MAX_OUTPUT_TOKENS = 20_000;
const CACHED = { type: "ephemeral" } as const;

/** A Claude model, with structured output and prompt caching. */
export function anthropic(options: AnthropicOptions): Model {
  const { baseUrl, workspaceId, timeoutMs } = options;
  const id = CLAUDE_ALIASES.get(options.model.toLowerCase()) ?? options.model;
  const aliases = [...CLAUDE_ALIASES].filter(([, target]) => target === id).map(([alias]) => alias);
  const listing = claudeListing(id);
  const url = checkedUrl(baseUrl ?? "https://api.anthropic.com");
  url.pathname = url.pathname.replace(/(?:\/v1)?\/?$/, "/v1/messages");
  const service: Service = {
    name: baseUrl ? url.origin : "Anthropic",
    model: id,
    keyVariable: "ANTHROPIC_API_KEY",
    apiKey: checkedHeader(options.apiKey, "The API key (ANTHROPIC_API_KEY)"),
    url,
    headers: {
      "anthropic-version": API_VERSION,
      ...(workspaceId && {
        "anthropic-workspace-id": checkedHeader(workspaceId, "The workspace id (ANTHROPIC_WORKSPACE_ID)"),
      }),
    },
    timeoutMs,
  };

  return {
    id,
    contextTokens: options.contextTokens ?? listing.contextTokens,
    price: priceFor(options, id, ...aliases) ?? listing.price,
    timeoutMs,

    async generate(request) {
      const { system, messages, jsonSchema, boundedSchema } = request;
      const schema = boundedSchema ? withNonEmptyLists(boundedSchema) : jsonSchema;
      // Current models refuse sampling parameters, a prefilled reply, a forced tool and any setting of `thinking`.
      const body = {
        model: id,
        max_tokens: MAX_OUTPUT_TOKENS,
        stream: true,
        system: [{ type: "text", text: system, cache_control: CACHED }],
        messages: messages.map(({ role, text, native }) => ({ role, content: native ?? text })),
        output_config: { format: { type: "json_schema", schema } },
        // Writing to the cache costs extra, which pays only in a conversation that has shown that it goes on.
        ...(messages.length > 1 && { cache_control: CACHED }),
      };
      const answer = await post(service, body, request);
      if ("rejection" in answer) throw rejected(service, answer.rejection);
      return toReply(service, "body" in answer ? answer.body : joinEvents(service, answer.events));
    },
  };
}
