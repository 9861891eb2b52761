import {
  type AgentRole,
  InputError,
  type Model,
  type ModelContext,
  type ModelDefinition,
} from "@joan-agents/core";
import type { Config } from "@joan-agents/core/config";
import * as z from "zod";
import { anthropic } from "./providers/anthropic.js";
import { claudeCode } from "./providers/claude-code.js";
import { openai } from "./providers/openai.js";

/** The options of `modelChooser`. */
export interface ModelChooserOptions extends Pick<ModelContext, "env" | "directory"> {
  config: Pick<Config, "llm" | "settings">;
  /** The default export of the module that `llm.module` names, which the caller imports. */
  definition?: ModelDefinition;
}

const DEFAULT_CLAUDE: Record<AgentRole, string> = { ba: "sonnet", architect: "opus" };

const modelSchema = z.object({
  id: z.string().min(1),
  contextTokens: z.number().positive(),
  price: z.object({ input: z.number().min(0), output: z.number().min(0) }).optional(),
  generate: z.function(),
});

/**
 * Gives each agent the model that a config and the environment name, or `undefined` when they name none. Agents that
 * name the same model get one `Model`, so what it has learnt about its server applies to both.
 */
export function modelChooser(options: ModelChooserOptions): (role: AgentRole) => Promise<Model | undefined> {
  const chosen = new Map<string, Model>();
  return async (role) => {
    const { llm, settings } = options.config;
    const name = settings.models[role] ?? settings.model;
    if (llm.provider === "none") return undefined;
    // A module is told the role, so two of its models may differ in more than their ids.
    if (llm.module !== undefined) return fromModule(options, role, name);
    const model = builtIn(options, role, name);
    if (model && !chosen.has(model.id)) chosen.set(model.id, model);
    return model && chosen.get(model.id);
  };
}

async function fromModule(
  { config: { llm }, definition, env, directory }: ModelChooserOptions,
  role: AgentRole,
  name: string | undefined,
): Promise<Model> {
  const refuse = (why: string): InputError => new InputError(`"llm.module" is ${llm.module}, ${why}`);
  if (llm.provider) throw refuse(`and "llm.provider" is "${llm.provider}". Keep only one of them.`);
  if (typeof definition?.create !== "function") {
    throw refuse("which is not a model definition. It must have `export default { apiVersion: 1, create }`.");
  }
  if (definition.apiVersion !== 1) {
    throw refuse(
      `which has apiVersion ${definition.apiVersion}. This joan-agents runs models with apiVersion 1.`,
    );
  }
  const model = await definition.create({ role, model: name, options: llm.options ?? {}, env, directory });
  const [issue] = modelSchema.safeParse(model).error?.issues ?? [];
  if (issue)
    throw refuse(`whose \`create\` did not return a model (${[...issue.path, issue.message].join(": ")}).`);
  return {
    id: model.id,
    contextTokens: llm.contextTokens ?? model.contextTokens,
    price: new Map(Object.entries(llm.prices ?? {})).get(model.id) ?? model.price,
    timeoutMs: llm.timeoutSeconds ? llm.timeoutSeconds * 1000 : model.timeoutMs,
    generate: (request) => model.generate(request),
  };
}

/** No provider is given another provider's key. */
function builtIn(
  { config: { llm }, env }: ModelChooserOptions,
  role: AgentRole,
  model?: string,
): Model | undefined {
  if (llm.provider === undefined && llm.baseUrl) {
    throw new InputError(
      'The config has "llm.baseUrl" but no "llm.provider", so it is unclear which key may go there. ' +
        'Set the provider to "openai" (Ollama, llama.cpp, vLLM and the like) or "anthropic".',
    );
  }
  const variable = (name: string): string | undefined => env[name]?.trim() || undefined;
  const shared = {
    contextTokens: llm.contextTokens,
    prices: llm.prices,
    timeoutMs: llm.timeoutSeconds && llm.timeoutSeconds * 1000,
  };

  if (llm.provider === "claude-code") {
    if (!llm.baseUrl) return claudeCode({ ...shared, model: model ?? DEFAULT_CLAUDE[role], env });
    throw new InputError(
      'Remove "llm.baseUrl": with "claude-code", a config may not choose where your log-in is sent. ' +
        "For a gateway, set ANTHROPIC_BASE_URL.",
    );
  }

  if (llm.provider === "openai") {
    const apiKey = variable("OPENAI_API_KEY");
    const baseUrl = llm.baseUrl ?? variable("OPENAI_BASE_URL");
    if (!model) {
      throw new InputError(
        'The openai provider has no default model. Set "settings.model" to the name that your server gives it.',
      );
    }
    if (!apiKey && !baseUrl) {
      throw new InputError(
        'Set OPENAI_API_KEY to use OpenAI, or "llm.baseUrl" for a local server, such as http://localhost:11434/v1.',
      );
    }
    return openai({ ...shared, model, apiKey, baseUrl });
  }

  const apiKey = variable("ANTHROPIC_API_KEY");
  if (!apiKey && llm.provider === undefined) return undefined;
  if (!apiKey) {
    throw new InputError(
      '"llm.provider" is "anthropic", but ANTHROPIC_API_KEY is not set. Set it, or use "none" to judge by rules.',
    );
  }
  const baseUrl = llm.baseUrl ?? variable("ANTHROPIC_BASE_URL");
  return anthropic({
    ...shared,
    model: model ?? DEFAULT_CLAUDE[role],
    apiKey,
    baseUrl,
    workspaceId: variable("ANTHROPIC_WORKSPACE_ID"),
  });
}
