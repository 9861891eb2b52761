import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { Codebase } from "@joan-agents/codebase";
import {
  type Agent,
  type AgentRole,
  type Analyst,
  type Board,
  BoardError,
  InputError,
  type Model,
  type Planner,
} from "@joan-agents/core";
import { decodeText } from "@joan-agents/core/config";
import { connect, messageOf, requirePublicCode } from "@joan-agents/core/internal";
import type { Context } from "../context.js";
import { openCheckout } from "./codebase.js";
import { openCurrentCode } from "./current-code.js";
import { chooseModel } from "./models.js";
import type { Project } from "./project.js";

const CONFIG_KEYS = { ba: "businessAnalyst", architect: "architect" } as const;

async function readMarkdown(
  project: Project,
  key: string,
  file?: string | null,
): Promise<string | undefined> {
  if (!file) return undefined;
  try {
    return decodeText(await readFile(resolve(project.directory, file)));
  } catch (cause) {
    throw new InputError(`"${key}" must name a Markdown file, relative to the config: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** The text that the config adds to an agent's prompt. */
export function readGuidance(project: Project, role: AgentRole): Promise<string | undefined> {
  const key = CONFIG_KEYS[role];
  return readMarkdown(project, `agents.${key}.guidance`, project.config.agents[key].guidance);
}

/** The team's own criteria for Ready. */
export function readDefinitionOfReady(project: Project): Promise<string | undefined> {
  return readMarkdown(project, "workflow.definitionOfReady", project.config.workflow.definitionOfReady);
}

export async function createAnalyst(
  context: Context,
  project: Project,
  codebase?: Codebase,
  model?: Model,
): Promise<Analyst> {
  const { businessAnalyst } = await import("@joan-agents/agents-ba");
  return businessAnalyst({
    model: model ?? (await chooseModel(context, project, "ba")),
    codebase,
    definitionOfReady: await readDefinitionOfReady(project),
    guidance: await readGuidance(project, "ba"),
  });
}

async function createPlanner(
  context: Context,
  project: Project,
  codebase: Codebase,
  model?: Model,
): Promise<Planner> {
  const { architect } = await import("@joan-agents/agents-architect");
  return architect({
    codebase,
    model: model ?? (await chooseModel(context, project, "architect")),
    guidance: await readGuidance(project, "architect"),
  });
}

/** One agent, on `model` if it is given, and otherwise on the config's. */
export function createAgent(
  context: Context,
  project: Project,
  role: AgentRole,
  codebase: Codebase,
  model?: Model,
): Promise<Agent> {
  return (role === "ba" ? createAnalyst : createPlanner)(context, project, codebase, model);
}

/** Creates the agents that are enabled, and prints a notice for each one that the config disables. */
export async function createAgents(
  context: Context,
  project: Project,
  {
    roles = ["ba", "architect"],
    keepsRunning,
  }: { roles?: readonly AgentRole[]; keepsRunning?: boolean } = {},
): Promise<Agent[]> {
  const codebase = await (keepsRunning ? openCurrentCode : openCheckout)(context, project);
  const agents: Agent[] = [];
  for (const role of roles) {
    const key = CONFIG_KEYS[role];
    if (project.config.agents[key].enabled) agents.push(await createAgent(context, project, role, codebase));
    else context.out.notice(`"agents.${key}.enabled" is false, so that agent is disabled and does not run.`);
  }
  return agents;
}

/** Refuses at the start what the runner would refuse at its first task: private code on a public board. */
export async function checkCodeMayBeQuoted(board: Board, agents: Agent[]): Promise<void> {
  const repository = agents.find((agent) => agent.repository)?.repository;
  await requirePublicCode(connect({ board }), repository).catch((error: unknown) => {
    // The runner waits for a board that is down, and checks again before it judges.
    if (!(error instanceof BoardError)) throw error;
  });
}
