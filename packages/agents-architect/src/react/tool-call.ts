import * as z from "zod";
import type { Toolbox } from "../tools/tool.js";

/** The most steps that are run in one round. */
export const STEPS_PER_ROUND = 8;

const name = z.union([z.string().max(100), z.number()]).transform(String);

// Any tool and any arguments pass here: a mistake in them fails one step, and costs no repair of the whole reply.
const toolCallSchema = z.object({
  id: name,
  description: z.string().default(""),
  tool: z.string().max(100),
  args: z.unknown().default({}),
  dependsOn: z
    .array(name)
    .nullish()
    .transform((ids) => ids ?? []),
});

/** One call that the model asks for. The prompts and `StepResult` call it a step. */
export type ToolCall = z.output<typeof toolCallSchema>;

/** A step and what came of it. */
export interface StepResult {
  id: string;
  /** What the model says that the step is for. */
  description: string;
  tool: string;
  args: unknown;
  /** False when the step failed or was not run. */
  ok: boolean;
  /** What the model was told, with secrets masked. */
  observation: string;
}

/** The model's reply: steps to run, or the result. */
export interface Reply<Result> {
  steps: ToolCall[];
  result?: Result | null;
}

/** `offer` is what the model is held to, with `args` typed by `tool`. `schema` reads what it really sends. */
export function replySchemas<Result>(
  tools: Toolbox,
  result: z.ZodType<Result>,
  offered: z.ZodType = result,
): { offer: z.ZodType; schema: z.ZodType<Reply<Result>> } {
  const typedSteps = Object.entries(tools).map(([tool, { args }]) =>
    z.object({
      id: z.string(),
      description: z.string(),
      tool: z.literal(tool),
      args,
      dependsOn: z.array(z.string()),
    }),
  );
  return {
    offer: z.object({ steps: z.array(z.union(typedSteps)).max(STEPS_PER_ROUND), result: offered.nullable() }),
    schema: z
      .object({
        steps: z
          .array(toolCallSchema)
          .max(4 * STEPS_PER_ROUND)
          .nullish(),
        result: result.nullish(),
      })
      .refine(
        (reply) => reply.steps !== undefined || reply.result !== undefined,
        'needs "steps" and "result"',
      )
      .transform((reply) => ({ ...reply, steps: reply.steps ?? [] })),
  };
}
