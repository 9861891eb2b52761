import type { Codebase } from "@joan-agents/codebase";
import { type Model, type Plan, type PlanBrief, type Planner, TaskError } from "@joan-agents/core";
import { explainRequest } from "./explain-request.js";
import { outlinePlan } from "./outline/index.js";
import { planOrAskRequest, planRequest } from "./plan-request.js";
import explainJob from "./prompts/explain.md";
import mayAskJob from "./prompts/may-ask.md";
import mustPlanJob from "./prompts/must-plan.md";
import planJob from "./prompts/plan.md";
import { type ArchitectLimits, type LoopResult, STOP_REASONS } from "./react/agent.js";
import { Orchestrator } from "./react/orchestrator.js";
import { DiffReader } from "./tools/diff.js";
import type { Toolbox } from "./tools/tool.js";

/** An answer about a plan should cost less than the plan. */
const EXPLAIN_ROUNDS = 4;
/** In a smaller context, the longer prompt and schema would leave no room for code. */
const LEAST_TOKENS_TO_ASK = 12_000;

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

  const orchestrator = (job: string, limits = options.limits, diff?: DiffReader): Orchestrator =>
    new Orchestrator({ ...options, model, codebase, job, limits, diff });
  /** After a hand-over, the model can also read what the task's branch has changed. */
  const planning = async (job: string, { revision }: PlanBrief): Promise<Orchestrator> => {
    const branch = revision?.progress?.branch;
    const diff = branch && (await codebase.diff?.(branch.range));
    return orchestrator(`${planJob}\n${job}`, options.limits, diff && new DiffReader(diff));
  };
  const maxRounds = Math.min(options.limits?.maxRounds ?? EXPLAIN_ROUNDS, EXPLAIN_ROUNDS);
  const explaining = orchestrator(explainJob, { ...options.limits, maxRounds });

  /** A result whose faults outlasted the repairs is returned too: the runner names them. */
  const resultOf = <Result>(outcome: LoopResult<Result>, wanted: string): Result => {
    if ("result" in outcome) return outcome.result;
    throw new TaskError(
      `${model.id} gave no ${wanted}, even when asked for one after ${STOP_REASONS[outcome.stop]}.`,
    );
  };
  const tidy = (plan: Plan, { revision }: PlanBrief): Plan => (revision ? plan : { ...plan, changes: null });
  const plan: Planner["plan"] = async (brief, context) => {
    const loop = await planning(mustPlanJob, brief);
    return tidy(resultOf(await loop.handle(planRequest(brief, codebase), context), "plan"), brief);
  };

  return {
    ...agent,
    method: model.id,
    plan,
    async planOrAsk(brief, context) {
      const tokens = Math.min(model.contextTokens, options.limits?.maxTokens ?? model.contextTokens);
      // A program that wraps `plan` in a copy of this agent expects its wrapper to run.
      if (this.plan !== plan || tokens < LEAST_TOKENS_TO_ASK) return this.plan(brief, context);
      const request = planOrAskRequest(brief, codebase, context);
      const loop = await planning(mayAskJob, brief);
      const result = resultOf(await loop.handle(request, context), "plan");
      return "subtasks" in result ? tidy(result, brief) : result;
    },
    explain: async (brief, context) =>
      resultOf(await explaining.handle(explainRequest(brief, codebase), context), "answer"),
  };
}
