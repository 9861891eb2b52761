import type { Codebase } from "@joan-agents/codebase";
import { InputError } from "@joan-agents/core";
import type * as z from "zod";
import { describeArguments } from "./arguments.js";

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
  /** A zod object. Models may send `null` for an argument that they leave out, so prefer `nullish` to `optional`. */
  args: z.ZodType<Args>;
  /** Whether it changes files, so that earlier calls are worth repeating. */
  writes?: boolean;
  /** Whether it is cheap and has no effect. The loop may then call it an extra time, to learn how much room it needs. */
  repeatable?: boolean;
  /** The message of anything that it throws goes to the model, which can then try another way. */
  run(args: Args, context: ToolContext): Promise<string>;
}

/** Tools by the name that the model calls them. */
export type Toolbox = Readonly<Record<string, Tool>>;

/** Infers the type of `run`'s arguments from `args`. */
export function defineTool<Args>(tool: Tool<Args>): Tool<Args> {
  return tool;
}

/** `name` comes from the model, so it must not find a member that every object has, such as `constructor`. */
export function findTool(tools: Toolbox, name: string): Tool | undefined {
  return Object.hasOwn(tools, name) ? tools[name] : undefined;
}

/** No tool may replace an earlier one, because the prompts rely on the built-in tools. */
export function combineTools(toolboxes: (Toolbox | undefined)[]): Toolbox {
  const tools = new Map<string, Tool>();
  for (const [name, tool] of toolboxes.flatMap((toolbox) => Object.entries(toolbox ?? {}))) {
    if (tools.has(name)) {
      throw new InputError(`The Architect already has a tool "${name}". Give yours another name.`);
    }
    if (!/^[\w-]{1,64}$/.test(name)) {
      throw new InputError(`"${name}" cannot name a tool. Use up to 64 letters, digits, "_" and "-".`);
    }
    tools.set(name, tool);
  }
  return Object.fromEntries(tools);
}

/** The tools as a Markdown list, for the system prompt. */
export function describeTools(tools: Toolbox): string {
  const items = Object.entries(tools).map(([name, { args, description }]) => {
    const { names, notes } = describeArguments(args);
    return [`- \`${name}\` \`${names}\`: ${description}`, ...notes].join("\n  - ");
  });
  return items.join("\n");
}
