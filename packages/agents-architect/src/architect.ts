import {
  type LoopLimits,
  ReActAgent,
  repositoryOverview,
  subjectOf,
  type Toolbox,
} from "@joan-agents/agent-loop";
import type { Codebase } from "@joan-agents/codebase";
import type { JobContext, Model, PlanBrief, Planner } from "@joan-agents/core";
import {
  answerSpec,
  filesOf,
  planOrPushbackSpec,
  planSpec,
  plansChanging,
  type ResultSpec,
} from "@joan-agents/core/internal";
import { describePlanning, describeQuestion } from "./first-message.js";
import { outlinePlan } from "./outline/index.js";
import rolePrompt from "./prompts/architect.md";
import explainPrompt from "./prompts/explain.md";
import mayAskPrompt from "./prompts/may-ask.md";
import mustPlanPrompt from "./prompts/must-plan.md";
import planPrompt from "./prompts/plan.md";
import revisePrompt from "./prompts/revise.md";
import { DiffReader } from "./tools/diff.js";

/** An answer about a plan should cost less than the plan. */
const EXPLAIN_ROUNDS = 4;
/** The model is shown the open plans that change any of this many best-ranked files. */
const LIKELY_FILES = 30;
/** In a smaller context, the longer prompt and schema would leave no room for code. */
const MIN_TOKENS_TO_ASK = 12_000;

/** The options of `architect`. */
export interface ArchitectOptions {
  codebase: Codebase;
  /** Without one, plans are outlines made by rules. A model that fails never falls back to them. */
  model?: Model;
  /** The team's own advice to the model, as Markdown. */
  guidance?: string;
  limits?: LoopLimits;
  /** Tools of your own, which the model can call beside the built-in ones. */
  tools?: Toolbox;
}

/** The Architect: it reads a codebase and writes a plan for a task. It changes no file. */
export function architect({ codebase, model, guidance, limits, tools }: ArchitectOptions): Planner {
  const agent = { role: "architect", repository: codebase } as const;
  if (!model) return { ...agent, method: "rules", plan: (brief) => outlinePlan(brief, codebase) };

  const shared = { model, codebase, guidance };
  const explainer = new ReActAgent({
    ...shared,
    prompt: [rolePrompt, explainPrompt].join("\n"),
    toolboxes: [tools],
    limits: { ...limits, maxRounds: Math.min(limits?.maxRounds ?? EXPLAIN_ROUNDS, EXPLAIN_ROUNDS) },
  });

  async function runPlanning<Result>(
    spec: ResultSpec<Result>,
    openPointsPrompt: string,
    brief: PlanBrief,
    context: JobContext,
  ): Promise<Result> {
    const { criteria, revision } = brief;
    // After a hand-over, the model can also read what the task's branch has changed.
    const branch = revision?.progress?.branch;
    const diff = branch && (await codebase.diff?.(branch.range));
    const planner = new ReActAgent({
      ...shared,
      prompt: [rolePrompt, planPrompt, ...(revision ? [revisePrompt] : []), openPointsPrompt].join("\n"),
      toolboxes: [diff && new DiffReader(diff).tools(), tools],
      limits,
    });
    const subject = subjectOf(
      brief,
      [...criteria, ...(revision?.feedback ?? [])].map(({ text }) => text),
    );
    const likely = brief.openPlans ? await codebase.rank(subject, { top: LIKELY_FILES }) : [];
    const paths = [...filesOf(revision?.plan ?? { subtasks: [] }), ...likely.map(({ path }) => path)];
    const openPlans = plansChanging(brief.openPlans ?? [], paths);
    return planner.run(
      {
        spec,
        attachments: brief.attachments,
        describe: (maxTokens) => describePlanning({ ...brief, openPlans }, maxTokens),
        showRepository: (maxTokens) => repositoryOverview(codebase, subject, maxTokens),
      },
      context,
    );
  }

  const planOrAsk: Planner["planOrAsk"] = (brief, context) =>
    runPlanning(
      planOrPushbackSpec(brief, { repository: codebase, board: context.board }),
      mayAskPrompt,
      brief,
      context,
    );
  const canAsk = Math.min(model.contextTokens, limits?.maxTokens ?? model.contextTokens) >= MIN_TOKENS_TO_ASK;

  return {
    ...agent,
    method: model.id,
    plan: (brief, context) => runPlanning(planSpec(brief, codebase), mustPlanPrompt, brief, context),
    ...(canAsk && { planOrAsk }),
    explain: (brief, context) =>
      explainer.run(
        {
          spec: answerSpec(brief, codebase),
          attachments: brief.attachments,
          describe: (maxTokens) => describeQuestion(brief, maxTokens),
          showRepository: (maxTokens) =>
            repositoryOverview(codebase, subjectOf(brief, [brief.question, brief.plan]), maxTokens),
        },
        context,
      ),
  };
}
