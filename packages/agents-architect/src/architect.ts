import type { Codebase } from "@joan-agents/codebase";
import { type Model, type Planner, TaskError } from "@joan-agents/core";
import { outlinePlan } from "./outline/index.js";
import { planRequest } from "./plan-request.js";
import job from "./prompts/plan.md";
import { type ArchitectLimits, STOP_REASONS } from "./react/agent.js";
import { Orchestrator } from "./react/orchestrator.js";
import type { Toolbox } from "./tools/tool.js";

/** The options of `architect`. */
export interface ArchitectOptions {
  codebase: Codebase;
  /** Without one, plans are outlines made by rules. A model that fails never falls back to them. */
  model?: Model;
  /** The team's own advice to the model, as Markdown. */
  guidance?: string;
  limits?: ArchitectLimits;
  /** Tools of your own, which the model can call beside the built-in ones. */
  tools?: Toolbox;
}

/** The Architect: it reads a codebase and writes a plan for a task. It changes no file. */
export function architect({ codebase, model, ...options }: ArchitectOptions): Planner {
  const agent = { role: "architect", repository: codebase } as const;
  if (!model) return { ...agent, method: "rules", plan: (brief) => outlinePlan(brief, codebase) };

  const orchestrator = new Orchestrator({ model, codebase, job, ...options });
  return {
    ...agent,
    method: model.id,
    async plan(brief, context) {
      const outcome = await orchestrator.handle(planRequest(brief, codebase), context);
      if ("stop" in outcome) {
        throw new TaskError(
          `${model.id} gave no plan, even when asked for one after ${STOP_REASONS[outcome.stop]}.`,
        );
      }
      // A plan whose faults outlasted the repairs is returned too: the runner names them, and pauses the task.
      return brief.revision ? outcome.result : { ...outcome.result, changes: null };
    },
  };
}
