import { type AgentRole, InputError, type Model } from "@joan-agents/core";
import type { Context } from "../context.js";
import { isLocalBoard } from "./board.js";
import type { Project } from "./project.js";

const DEFAULT_CLAUDE: Record<AgentRole, string> = { ba: "sonnet", architect: "opus" };

const toldOfRules = new WeakSet<Context>();
const lastChosen = new WeakMap<Project, Model>();

/** A wait that a provider asks for is kept with the `Model`, so agents that use the same one must share it. */
function sharedWithin(project: Project, model: Model): Model {
  const last = lastChosen.get(project);
  if (last?.id === model.id) return last;
  lastChosen.set(project, model);
  return model;
}

/** The model that the config and the environment give an agent, or `undefined` for rules. */
export async function chooseModel(
  context: Context,
  project: Project,
  role: AgentRole,
): Promise<Model | undefined> {
  const { llm } = project.config;
  const model = await configuredModel(context, project, role);
  if (model) return sharedWithin(project, model);
  if (llm.provider === "none") return undefined;

  // Rules write to a team's real board only when somebody has chosen them.
  if (!(await isLocalBoard(project))) {
    throw new InputError(
      "No model is set up. Set ANTHROPIC_API_KEY to use Claude, or put " +
        '"llm": { "provider": "none" } in the config to judge by rules. For another server, the provider is "openai".',
    );
  }
  if (!toldOfRules.has(context)) {
    context.out.notice(
      "No model is set up, so the agents work by rules. Set ANTHROPIC_API_KEY to use Claude.",
    );
    toldOfRules.add(context);
  }
  return undefined;
}

/** As `chooseModel`, but says nothing when there is no model. Each provider sees only its own variables. */
export async function configuredModel(
  { env }: Context,
  { config: { llm, settings } }: Project,
  role: AgentRole,
): Promise<Model | undefined> {
  if (llm.provider === "none") return undefined;
  if (llm.provider === undefined && llm.baseUrl) {
    throw new InputError(
      'The config has "llm.baseUrl" but no "llm.provider", so it is unclear which key may go there. ' +
        'Set the provider to "openai" (Ollama, llama.cpp, vLLM and the like) or "anthropic".',
    );
  }
  const variable = (name: string): string | undefined => env[name]?.trim() || undefined;
  const model = settings.models[role] ?? settings.model;
  const shared = {
    contextTokens: llm.contextTokens,
    prices: llm.prices,
    timeoutMs: llm.timeoutSeconds && llm.timeoutSeconds * 1000,
  };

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
    const { openai } = await import("@joan-agents/llm/openai");
    return openai({ ...shared, model, apiKey, baseUrl });
  }

  const apiKey = variable("ANTHROPIC_API_KEY");
  if (!apiKey && llm.provider === undefined) return undefined;
  if (!apiKey) {
    throw new InputError(
      '"llm.provider" is "anthropic", but ANTHROPIC_API_KEY is not set. Set it, or use "none" to judge by rules.',
    );
  }
  const { anthropic } = await import("@joan-agents/llm/anthropic");
  const baseUrl = llm.baseUrl ?? variable("ANTHROPIC_BASE_URL");
  return anthropic({ ...shared, model: model ?? DEFAULT_CLAUDE[role], apiKey, baseUrl });
}
