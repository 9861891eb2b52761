import { ModelError, type ModelReply, type ModelRequest, type Usage } from "@joan-agents/core";
import { parseJson } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Output } from "./claude-code-program.js";
import { cutOff, declined, quote, type Service } from "./failure.js";
import { rejected } from "./rejection.js";

const assistantEvent = z.object({
  type: z.literal("assistant"),
  error: z.string().nullish(),
  message: z.object({
    content: z.array(z.object({ text: z.string().optional(), input: z.unknown().optional() })),
  }),
});
const limitEvent = z.object({
  type: z.literal("rate_limit_event"),
  rate_limit_info: z.object({ status: z.literal("rejected"), resetsAt: z.number().nullish() }),
});
const count = z.number().nonnegative();
const tokenCounts = z.object({
  inputTokens: count,
  outputTokens: count,
  cacheReadInputTokens: count,
  cacheCreationInputTokens: count,
});
const resultEvent = z.object({
  type: z.literal("result"),
  // A failure of the API has the subtype "success", so only `is_error` can be trusted.
  is_error: z.boolean(),
  subtype: z.string().nullish(),
  stop_reason: z.string().nullish(),
  api_error_status: z.number().nullish(),
  result: z.string().nullish(),
  errors: z.array(z.string()).nullish(),
  structured_output: z.unknown().optional(),
  // The event's `usage` is all zeros when the reply does not fit the schema, although the call is paid for.
  modelUsage: z.record(z.string(), tokenCounts).nullish(),
  total_cost_usd: count.optional(),
});

/** The model answered, but not in the schema. The caller's own check decides whether that needs a repair. */
const OFF_SCHEMA = ["error_max_turns", "error_max_structured_output_retries"];
const UNKNOWN_RESET_MS = 3_600_000;
const MIN_LIMIT_WAIT_MS = 60_000;

export const LOG_IN = "Log in with `claude auth login`, or correct ANTHROPIC_API_KEY if it is set.";
export const UPDATE = "Update it with `claude update`.";

/** Reads the events that one run printed, and throws a `ModelError` that names the cause unless the model answered. */
export function readReply(service: Service, output: Output, request: ModelRequest): ModelReply {
  const events = output.stdout.split("\n").map(parseJson);
  const eventsOf = <T>(schema: z.ZodType<T>): T[] =>
    events.flatMap((each) => schema.safeParse(each).data ?? []);
  const result = eventsOf(resultEvent).at(-1);
  if (!result) throw withoutResult(service, output);
  const usage = usageOf(result);
  const { message, error } = eventsOf(assistantEvent).at(-1) ?? {};
  if (result.stop_reason === "refusal") throw declined(service, undefined, usage);
  if (error === "max_output_tokens") throw cutOff(usage);

  if (!result.is_error || OFF_SCHEMA.includes(result.subtype ?? "")) {
    const block = message?.content.at(-1);
    const json = result.structured_output ?? block?.input;
    const text = json === undefined ? (result.result ?? block?.text ?? "") : JSON.stringify(json);
    return { text, turn: { role: "assistant", text }, usage };
  }

  const said = result.result ?? result.errors?.join(" ") ?? "no reason given";
  const status = result.api_error_status;
  const limit = eventsOf(limitEvent).at(-1)?.rate_limit_info;
  if (error === "authentication_failed") {
    const text = `Claude Code is not logged in (${quote(service, said)}). ${LOG_IN}`;
    throw new ModelError("auth", text, { usage });
  }
  // An account with extra usage is also told of its limit, and may then fail for another reason.
  if (limit && (status ?? 429) === 429) {
    const waitMs = limit.resetsAt ? limit.resetsAt * 1000 - Date.now() : UNKNOWN_RESET_MS;
    const text = `Claude Code has reached your plan's usage limit (${quote(service, said)}).`;
    throw new ModelError("rate-limited", text, { usage, retryAfterMs: Math.max(waitMs, MIN_LIMIT_WAIT_MS) });
  }
  if (status) throw rejected(service, { status, message: said, codes: error ?? "", usage }, request);
  throw new ModelError("unavailable", `Claude Code failed (${quote(service, said)}).`, { usage });
}

function usageOf({ modelUsage, total_cost_usd: costUsd }: z.infer<typeof resultEvent>): Usage {
  const total = (kind: keyof z.infer<typeof tokenCounts>): number =>
    Object.values(modelUsage ?? {}).reduce((sum, counts) => sum + counts[kind], 0);
  const cacheReadTokens = total("cacheReadInputTokens");
  const cacheWriteTokens = total("cacheCreationInputTokens");
  const inputTokens = total("inputTokens") + cacheReadTokens + cacheWriteTokens;
  return { inputTokens, outputTokens: total("outputTokens"), cacheReadTokens, cacheWriteTokens, costUsd };
}

function withoutResult(service: Service, { stderr, exit }: Output): ModelError {
  const said = quote(service, stderr) || "no reason given";
  return /unknown option/.test(said)
    ? new ModelError("not-found", `This Claude Code is too old (${said}). ${UPDATE}`)
    : new ModelError("unavailable", `Claude Code ended without a reply (exit ${exit}: ${said}).`);
}
