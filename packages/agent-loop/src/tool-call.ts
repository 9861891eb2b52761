// The form of a model's reply in the loop: steps to run, or the result.
import type { ResultSpec } from "@joan-agents/core/internal";
import * as z from "zod";
import { argumentsFromPairs } from "./tools/arguments.js";
import { findTool, type Toolbox } from "./tools/tool.js";

/** The most steps that are run in one round. */
export const STEPS_PER_ROUND = 8;

const stepId = z.union([z.string().max(100), z.number()]).transform(String);

// Any tool and any arguments pass here, so that a mistake in them fails one step and costs no repair of the whole reply.
const toolCallSchema = z.object({
  id: stepId,
  description: z.string().default(""),
  tool: z.string().max(100),
  args: z.unknown().default({}),
  dependsOn: z
    .array(stepId)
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

/** The model's reply, once it is validated. */
export interface Reply<Result> {
  steps: ToolCall[];
  result?: Result | null;
}

/** A model may also send its result alone, as it is asked to when it has no tools. */
export function normaliseReply(reply: unknown): unknown {
  return "steps" in Object(reply) || "result" in Object(reply) ? reply : { result: reply };
}

/**
 * All tools share one shape of step, whose arguments are pairs of strings. A shape for each tool would make the schema
 * grow with the number of tools, and Claude refuses a large schema.
 */
function offeredReply(toolNames: string[], result: z.ZodType): z.ZodType {
  if (toolNames.length === 0) return result;
  const step = z.object({
    id: z.string(),
    description: z.string(),
    tool: z.enum(toolNames),
    args: z.array(z.object({ name: z.string(), value: z.string() })),
    dependsOn: z.array(z.string()),
  });
  return z.object({ steps: z.array(step).max(STEPS_PER_ROUND), result: result.nullable() });
}

/** `offer` is what the model is held to. `schema` reads what it really sends. */
export function replySchemas<Result>(
  tools: Toolbox,
  spec: ResultSpec<Result>,
): { offer: z.ZodType; schema: z.ZodType<Reply<Result>> } {
  const step = toolCallSchema.transform((call) => ({
    ...call,
    args: argumentsFromPairs(call.args, findTool(tools, call.tool)?.args),
  }));
  return {
    offer: offeredReply(Object.keys(tools), spec.offer ?? spec.schema),
    schema: z.object({
      steps: z
        .array(step)
        .max(4 * STEPS_PER_ROUND)
        .nullish()
        .transform((steps) => steps ?? []),
      result: spec.schema.nullish(),
    }),
  };
}
