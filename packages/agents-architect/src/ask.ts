import {
  type LoopLimits,
  ReActAgent,
  repositoryOverview,
  type StepResult,
  type Toolbox,
} from "@joan-agents/agent-loop";
import type { Codebase } from "@joan-agents/codebase";
import { createMeter, InputError, type JobContext, type Model } from "@joan-agents/core";
import { maskSecrets } from "@joan-agents/core/internal";
import { estimateTokens } from "@joan-agents/llm";
import * as z from "zod";
import rolePrompt from "./prompts/architect.md";
import askPrompt from "./prompts/ask.md";
import editingPrompt from "./prompts/editing.md";
import { type ConfirmEdit, editingTools } from "./tools/editing.js";

const answerSchema = z.string().trim().min(1).describe("The answer, in Markdown");

/** The options of `ask`. Without a `meter`, the request has the default budget of one task. */
export interface AskOptions extends Partial<Pick<JobContext, "meter" | "signal" | "clock" | "warn">> {
  codebase: Codebase;
  model: Model;
  /** The team's own advice to the model, as Markdown. */
  guidance?: string;
  limits?: LoopLimits;
  /** Tools of your own, which the model can call beside the built-in ones. */
  tools?: Toolbox;
  /** Lets the model create and edit files, each time that this agrees. Without it, nothing can be written. */
  confirmEdit?: ConfirmEdit;
  /** Called as each step ends. */
  onStep?(step: StepResult): void;
}

/** What came of a request. */
export interface AskResult {
  /** Markdown. When `answered` is false, it says why there is no answer. */
  answer: string;
  answered: boolean;
  steps: StepResult[];
}

/** Runs one request about a codebase through the Architect's loop. The request is trusted, as a user's own words. */
export async function ask(request: string, options: AskOptions): Promise<AskResult> {
  if (request.trim() === "")
    throw new InputError("The request is empty. Say what you want to know or to change.");
  const { model, codebase, guidance, limits, tools, confirmEdit, onStep } = options;
  const { meter = createMeter({ account: "ask" }), signal, clock, warn } = options;
  const agent = new ReActAgent({
    model,
    codebase,
    guidance,
    limits,
    prompt: [rolePrompt, askPrompt, ...(confirmEdit ? [editingPrompt] : [])].join("\n"),
    toolboxes: [confirmEdit && editingTools(confirmEdit), tools],
  });

  const outcome = await agent.attempt(
    {
      spec: { name: "answer", schema: answerSchema, check: async (value) => ({ value }) },
      describe(maxTokens) {
        const tokens = estimateTokens(request);
        if (tokens <= maxTokens) return `# The user's request\n\n${maskSecrets(request)}`;
        throw new InputError(
          `The request has about ${tokens} tokens, and there is room for ${maxTokens}. ` +
            "Put the long part into a file in the repository, and name that file.",
        );
      },
      showRepository: (maxTokens) => repositoryOverview(codebase, { title: request }, maxTokens),
      onStep,
    },
    { meter, signal, clock, warn },
  );
  const { steps } = outcome;
  if ("result" in outcome) return { answer: outcome.result, answered: true, steps };
  return { answer: `The model ${outcome.failure} Try a narrower request.`, answered: false, steps };
}
