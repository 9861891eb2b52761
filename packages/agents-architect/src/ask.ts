import type { Codebase } from "@joan-agents/codebase";
import { createMeter, InputError, type JobContext, type Model } from "@joan-agents/core";
import { maskSecrets } from "@joan-agents/core/internal";
import { estimateTokens } from "@joan-agents/llm";
import * as z from "zod";
import job from "./prompts/ask.md";
import { type ArchitectLimits, STOP_REASONS } from "./react/agent.js";
import { Orchestrator } from "./react/orchestrator.js";
import type { StepResult } from "./react/tool-call.js";
import type { ConfirmEdit } from "./tools/editing.js";
import type { Toolbox } from "./tools/tool.js";

/** The options of `ask`. Without a `meter`, the request has the default budget of one task. */
export interface AskOptions extends Partial<JobContext> {
  codebase: Codebase;
  model: Model;
  /** The team's own advice to the model, as Markdown. */
  guidance?: string;
  limits?: ArchitectLimits;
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
  const { meter = createMeter({ account: "ask" }), signal, clock, warn, onStep, ...setup } = options;

  const outcome = await new Orchestrator({ ...setup, job }).handle(
    {
      result: z.string().trim().min(1).describe("The answer, in Markdown"),
      query: { title: request },
      async opening(maxTokens) {
        const tokens = estimateTokens(request);
        if (tokens <= maxTokens) return `# The user's request\n\n${maskSecrets(request)}`;
        throw new InputError(
          `The request has about ${tokens} tokens, and there is room for ${maxTokens}. ` +
            "Put the long part into a file in the repository, and name that file.",
        );
      },
    },
    { meter, signal, clock, warn, onStep },
  );
  const { steps } = outcome;
  if ("result" in outcome) return { answer: outcome.result, answered: true, steps };
  const answer = `The model gave no answer, even when asked for one after ${STOP_REASONS[outcome.stop]}. Try a narrower request.`;
  return { answer, answered: false, steps };
}
