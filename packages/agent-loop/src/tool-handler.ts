import type { Codebase } from "@joan-agents/codebase";
import { maskSecrets, messageOf } from "@joan-agents/core/internal";
import { clip } from "@joan-agents/llm";
import type { StepResult, ToolCall } from "./tool-call.js";
import { findTool, type Tool, type Toolbox, type ToolContext } from "./tools/tool.js";

/** What came of a step. */
export type Observation = Pick<StepResult, "ok" | "observation">;

/** The one place that runs a step. Whatever goes wrong is an observation; it throws only when told to stop. */
export class ToolHandler {
  constructor(
    private readonly tools: Toolbox,
    private readonly codebase: Codebase | undefined,
    private readonly signal: AbortSignal | undefined,
  ) {}

  toolOf({ tool }: ToolCall): Tool | undefined {
    return findTool(this.tools, tool);
  }

  /** The observation holds no well-known secret, and keeps to `maxTokens`. */
  async handle(call: ToolCall, maxTokens: number): Promise<Observation> {
    const { codebase, signal } = this;
    signal?.throwIfAborted();
    const observed = (ok: boolean, text: string): Observation => ({
      ok,
      observation: clip(maskSecrets(text), maxTokens),
    });

    const tool = this.toolOf(call);
    if (!tool) {
      const names = Object.keys(this.tools).join(", ") || "none";
      return observed(false, `There is no tool "${call.tool}". The tools are ${names}.`);
    }
    const parsed = tool.args.safeParse(call.args);
    if (!parsed.success) {
      const errors = parsed.error.issues.map(
        ({ path, message }) => `${["args", ...path].join(".")}: ${message}`,
      );
      return observed(false, `Bad arguments for ${call.tool}. ${errors.join("; ")}.`);
    }
    try {
      // Only an analyst can lack a codebase, and it is then offered no tool that uses one.
      return observed(true, await tool.run(parsed.data, { codebase, maxTokens, signal } as ToolContext));
    } catch (error) {
      signal?.throwIfAborted();
      return observed(false, messageOf(error));
    }
  }
}
