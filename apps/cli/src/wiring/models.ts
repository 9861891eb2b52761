import type { AgentRole, Model } from "@joan-agents/core";
import type { Context } from "../context.js";
import type { Project } from "./project.js";

/** The model that the config and the environment give an agent, or `undefined` for rules. */
export async function chooseModel(
  _context: Context,
  _project: Project,
  _role: AgentRole,
): Promise<Model | undefined> {
  return undefined;
}
