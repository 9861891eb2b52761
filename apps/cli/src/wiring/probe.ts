import type { AgentRole, CheckResult } from "@joan-agents/core";
import type { Context } from "../context.js";
import { createAgent } from "./agents.js";
import { openProjectCodebase } from "./codebase.js";
import { configuredModel } from "./models.js";
import type { Project } from "./project.js";
import { openProjectJournal } from "./runner.js";

/** Makes one call to an agent's model, as a run would make it, within the project's budget. */
export async function probeAgent(
  context: Context,
  project: Project,
  role: AgentRole,
): Promise<CheckResult[]> {
  const model = await configuredModel(context, project, role);
  if (!model) return [];
  const { probeModel } = await import("@joan-agents/llm");
  const codebase = await openProjectCodebase(project);
  context.out.progress(`Calling ${model.id}`);
  return probeModel({
    model,
    agent: (probed) => createAgent(context, project, role, codebase, probed),
    budget: project.config.budget,
    ledger: openProjectJournal(project),
    signal: context.signal,
  });
}
