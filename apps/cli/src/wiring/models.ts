import { type AgentRole, InputError, type Model, type ModelDefinition } from "@joan-agents/core";
import type { Context } from "../context.js";
import { isLocalBoard } from "./board.js";
import type { Project } from "./project.js";

type Chooser = (role: AgentRole) => Promise<Model | undefined>;

const toldOfRules = new WeakSet<Context>();
const choosers = new WeakMap<Project, Promise<Chooser>>();

async function openChooser(
  { env }: Context,
  { config, directory, codeDirectory = directory }: Project,
): Promise<Chooser> {
  const { modelChooser } = await import("@joan-agents/llm/config");
  const { module, provider } = config.llm;
  if (module === undefined || provider !== undefined) return modelChooser({ config, env, directory });
  const { importDefault } = await import("./module.js");
  const definition = (await importDefault("llm.module", module, codeDirectory)) as
    | ModelDefinition
    | undefined;
  return modelChooser({ config, env, directory, definition });
}

/** As `chooseModel`, but says nothing when there is no model. */
export async function configuredModel(
  context: Context,
  project: Project,
  role: AgentRole,
): Promise<Model | undefined> {
  const chooser = choosers.get(project) ?? openChooser(context, project);
  choosers.set(project, chooser);
  return (await chooser)(role);
}

/** The model that the config and the environment give an agent, or `undefined` for rules. */
export async function chooseModel(
  context: Context,
  project: Project,
  role: AgentRole,
): Promise<Model | undefined> {
  const { llm } = project.config;
  const model = await configuredModel(context, project, role);
  if (model) return model;
  if (llm.provider === "none") return undefined;

  // Rules write to a team's real board only when somebody has chosen them.
  if (!(await isLocalBoard(project))) {
    throw new InputError(
      "No model is set up. Set ANTHROPIC_API_KEY to use Claude, or run `joan-agents init --llm none` to judge by rules. " +
        "`--llm claude-code` uses your own Claude Code, and `--llm openai` another server.",
    );
  }
  if (!toldOfRules.has(context)) {
    context.out.notice(
      "No model is set up, so the agents work by rules. Set ANTHROPIC_API_KEY to use Claude, " +
        "or run `joan-agents init --llm claude-code` to use your own Claude Code.",
    );
    toldOfRules.add(context);
  }
  return undefined;
}
