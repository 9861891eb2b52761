import type { Codebase } from "@joan-agents/codebase";
import { InputError } from "@joan-agents/core";
import * as z from "zod";

/** What a tool may use while it runs. */
export interface ToolContext {
  codebase: Codebase;
  /** The size that the output should keep to. Longer output is cut. */
  maxTokens: number;
  signal?: AbortSignal;
}

/** Something that the model can call. Its output is masked and marked as untrusted data before the model sees it. */
export interface Tool<Args = unknown> {
  /** Tells the model what the tool gives, and when to use it. */
  description: string;
  /**
   * A zod object. Models send `null` for an argument that they leave out, so prefer `nullish` to `optional`. Claude's
   * limit on nullable members leaves four for your tools together.
   */
  args: z.ZodType<Args>;
  /** Whether it changes files, so that earlier calls are worth repeating. */
  writes?: boolean;
  /** The message of anything that it throws goes to the model, which can then try another way. */
  run(args: Args, context: ToolContext): Promise<string>;
}

/** Tools by the name that the model calls them. */
export type Toolbox = Readonly<Record<string, Tool>>;

/** Infers the type of `run`'s arguments from `args`. */
export function defineTool<Args>(tool: Tool<Args>): Tool<Args> {
  return tool;
}

/** Text that may be left empty. It is not offered as nullable, since Claude refuses a schema with over 16 such members. */
export function optionalText(description: string): z.ZodType<string> {
  return z.preprocess((text) => text ?? "", z.string().describe(description));
}

/** Adds a user's tools. None may replace a built-in one, on which the prompts rely. */
export function withOwnTools(builtIn: Toolbox, own: Toolbox = {}): Toolbox {
  for (const name of Object.keys(own)) {
    if (Object.hasOwn(builtIn, name)) {
      throw new InputError(`The Architect already has a tool "${name}". Give yours another name.`);
    }
    if (!/^[\w-]{1,64}$/.test(name)) {
      throw new InputError(`"${name}" cannot name a tool. Use up to 64 letters, digits, "_" and "-".`);
    }
  }
  return { ...builtIn, ...own };
}

/** The tools as a Markdown list, for the system prompt. */
export function describeTools(tools: Toolbox): string {
  const lines = Object.entries(tools).map(([name, { args, description }]) => {
    const names = "shape" in args ? Object.keys(args.shape as object) : [];
    return `- \`${name}\` \`{${names.join(", ")}}\`: ${description}`;
  });
  return `${lines.join("\n")}\n`;
}
