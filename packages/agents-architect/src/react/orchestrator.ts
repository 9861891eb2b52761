import type { Codebase, RankQuery } from "@joan-agents/codebase";
import type { Model } from "@joan-agents/core";
import { estimateTokens, systemPrompt } from "@joan-agents/llm";
import editingPrompt from "../prompts/editing.md";
import plannerPrompt from "../prompts/planner.md";
import type { DiffReader } from "../tools/diff.js";
import { type ConfirmEdit, editingTools } from "../tools/editing.js";
import { historyTools } from "../tools/history.js";
import { readingTools } from "../tools/reading.js";
import { describeTools, type Toolbox, withOwnTools } from "../tools/tool.js";
import { type ArchitectLimits, type Goal, type LoopContext, type LoopResult, ReActAgent } from "./agent.js";
import { overview } from "./overview.js";
import { ToolHandler } from "./tool-handler.js";

interface OrchestratorOptions {
  model: Model;
  codebase: Codebase;
  /** The part of the prompt that describes this kind of request. */
  job: string;
  guidance?: string;
  limits?: ArchitectLimits;
  /** Offered beside the built-in tools. */
  tools?: Toolbox;
  /** A branch that the model can read the diff of. */
  diff?: DiffReader;
  /** Without it, there is no tool that writes. */
  confirmEdit?: ConfirmEdit;
}

/** One piece of work. Its `opening` is the request alone: the overview of the repository is added to it. */
export interface LoopRequest<Result> extends Goal<Result> {
  /** What the repository's files are ranked for. */
  query: RankQuery;
}

/** Hands requests to a `ReActAgent`, and returns each result with every step's observation. */
export class Orchestrator {
  readonly #codebase: Codebase;
  readonly #agent: ReActAgent;

  constructor({
    model,
    codebase,
    job,
    guidance,
    limits,
    tools: own,
    diff,
    confirmEdit,
  }: OrchestratorOptions) {
    const tools = withOwnTools(
      {
        ...readingTools,
        ...(codebase.history && historyTools(codebase.history)),
        ...diff?.tools(),
        ...(confirmEdit && editingTools(confirmEdit)),
      },
      own,
    );
    const prompt = [plannerPrompt, describeTools(tools), ...(confirmEdit ? [editingPrompt] : []), job].join(
      "\n",
    );
    this.#codebase = codebase;
    this.#agent = new ReActAgent(
      model,
      systemPrompt(prompt, guidance),
      new ToolHandler(tools, codebase),
      limits,
    );
  }

  handle<Result>(request: LoopRequest<Result>, context: LoopContext): Promise<LoopResult<Result>> {
    const opening = async (maxTokens: number): Promise<string> => {
      const text = await request.opening(Math.floor(maxTokens * 0.6));
      const repository = await overview(this.#codebase, request.query, maxTokens - estimateTokens(text));
      return `# The repository\n\n${repository}\n\n${text}`;
    };
    return this.#agent.run({ ...request, opening }, context);
  }
}
