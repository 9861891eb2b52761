import type { Codebase } from "@joan-agents/codebase";
import { InputError, type Model, type Planner } from "@joan-agents/core";
import { outlinePlan } from "./outline/index.js";

/** The options of `architect`. */
export interface ArchitectOptions {
  codebase: Codebase;
  /** Without one, plans are outlines made by rules. A model that fails never falls back to them. */
  model?: Model;
  /** The team's own advice to the model, as Markdown. */
  guidance?: string;
}

/** The Architect: it reads a codebase and writes a plan for a task. It changes no file. */
export function architect({ codebase, model }: ArchitectOptions): Planner {
  if (model) throw new InputError("The Architect cannot plan with a model yet.");
  return {
    role: "architect",
    method: "rules",
    repository: codebase,
    plan: (brief) => outlinePlan(brief, codebase),
  };
}
