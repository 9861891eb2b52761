import type { Codebase } from "@joan-agents/codebase";
import { maskSecrets, messageOf } from "@joan-agents/core/internal";
import { clip } from "@joan-agents/llm";
import type { Toolbox } from "../tools/tool.js";
import type { StepResult, ToolCall } from "./tool-call.js";

/** What came of a step. */
export type Observation = Pick<StepResult, "ok" | "observation">;

/** The one place that runs a step. Whatever goes wrong is an observation; it throws only when told to stop. */
export class ToolHandler {
  constructor(
    readonly tools: Toolbox,
    private readonly codebase: Codebase,
  ) {}

  /** The observation holds no well-known secret, and keeps to `maxTokens`. */
  async handle(
    { tool: name, args }: Pick<ToolCall, "tool" | "args">,
    { maxTokens, signal }: { maxTokens: number; signal?: AbortSignal },
  ): Promise<Observation> {
    signal?.throwIfAborted();
    const observed = (ok: boolean, text: string): Observation => ({
      ok,
      observation: clip(maskSecrets(text), maxTokens),
    });

    const tool = Object.hasOwn(this.tools, name) ? this.tools[name] : undefined;
    if (!tool) {
      return observed(
        false,
        `There is no tool "${name}". The tools are ${Object.keys(this.tools).join(", ")}.`,
      );
    }
    const parsed = tool.args.safeParse(args);
    if (!parsed.success) {
      const faults = parsed.error.issues.map(
        ({ path, message }) => `${["args", ...path].join(".")}: ${message}`,
      );
      return observed(false, `Bad arguments for ${name}. ${faults.join("; ")}.`);
    }
    try {
      return observed(true, await tool.run(parsed.data, { codebase: this.codebase, maxTokens, signal }));
    } catch (error) {
      signal?.throwIfAborted();
      return observed(false, messageOf(error));
    }
  }
}
