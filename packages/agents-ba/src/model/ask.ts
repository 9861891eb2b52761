import { ReActAgent, relevantCode, subjectOf } from "@joan-agents/agent-loop";
import type { Brief, JobContext, Model, Verdict } from "@joan-agents/core";
import { maskSecrets, verdictSpec } from "@joan-agents/core/internal";
import { renderBrief } from "@joan-agents/llm";
import type { AnalystOptions } from "../options.js";
import analystPrompt from "./analyst.md";

/** A verdict should cost cents, so the analyst gets only a few rounds of look-ups. */
const MAX_ROUNDS = 3;
/** This leaves about 60,000 tokens for a long task and its thread. */
const MAX_TOKENS = 200_000;
/** In a smaller context, the tools' descriptions and output would leave no room for the task. */
const MIN_TOKENS_FOR_TOOLS = 12_000;
const MIN_TASK_TOKENS = 1000;

/** Gets a verdict from a model. It takes one call, unless the model looks something up or its reply needs a repair. */
export function askModel(
  model: Model,
  { codebase, definitionOfReady, guidance }: AnalystOptions,
  brief: Brief,
  context: JobContext,
): Promise<Verdict> {
  const prompt = definitionOfReady?.trim()
    ? `${analystPrompt}\n## This team's definition of ready\n\n${maskSecrets(definitionOfReady)}\n`
    : analystPrompt;
  const limits = {
    maxRounds: model.contextTokens < MIN_TOKENS_FOR_TOOLS ? 0 : MAX_ROUNDS,
    maxTokens: MAX_TOKENS,
  };
  return new ReActAgent({ model, prompt, guidance, codebase, limits }).run(
    {
      spec: verdictSpec(brief, { repository: codebase ?? context.repository, board: context.board }),
      attachments: brief.attachments,
      describe: (maxTokens) =>
        `# The task\n\n${renderBrief(brief, Math.max(MIN_TASK_TOKENS, maxTokens))}\n\nGive your verdict on this task.`,
      showRepository: codebase && ((maxTokens) => relevantCode(codebase, subjectOf(brief), maxTokens)),
    },
    context,
  );
}
