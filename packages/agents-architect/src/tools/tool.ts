import type { Codebase } from "@joan-agents/codebase";
import type * as z from "zod";

/** What one step may use. */
interface ToolContext {
  codebase: Codebase;
  /** The size that the output should keep to. A tool that has more says how to get the rest. */
  maxTokens: number;
  signal?: AbortSignal;
}

/** Something that the planner can do. It throws when it fails, with a message that helps the planner to correct course. */
export interface Tool<Args = unknown> {
  args: z.ZodType<Args>;
  /** Whether it changes files, so that what was seen before it may be out of date. */
  writes?: boolean;
  run(args: Args, context: ToolContext): Promise<string>;
}

/** Tools by name. */
export type Toolbox = Readonly<Record<string, Tool>>;

/** Infers the type of `run`'s arguments from `args`. */
export function defineTool<Args>(tool: Tool<Args>): Tool<Args> {
  return tool;
}
