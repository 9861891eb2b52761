import {
  type Agent,
  type CheckResult,
  createMeter,
  type JobMeter,
  type MeterOptions,
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
} from "@joan-agents/core";
import { messageOf } from "@joan-agents/core/internal";
import { EXPECTED_OUTPUT_TOKENS, REPAIR_OPENING } from "../conversation.js";
import { estimateTokens } from "../prompt/tokens.js";
import { attempt } from "../request/attempt.js";
import { EMPTY_BOARD, SAMPLE_BRIEF } from "./sample.js";

/** The options of `probeModel`. The call is held to `budget`, and recorded in `ledger`. */
export interface ProbeOptions extends Pick<MeterOptions, "budget" | "ledger"> {
  model: Model;
  /** Makes the agent that would use a model, such as `(model) => businessAnalyst({ model })`. */
  agent(model: Model): Agent | Promise<Agent>;
  signal?: AbortSignal;
}

/** Agents fill a share of the context, so the probe tells them of a small one to keep its call cheap. */
const MAX_CONTEXT_TOKENS = 16_384;

/** What came of an agent's first request. */
type Trial = { reply: ModelReply; problem?: string } | { error: unknown };

/**
 * Makes one real call to a model, with an agent's own prompt and schema, about an invented task. It reports the key,
 * the model, structured output, the usable context and the cost. A failed call is an error in the report.
 */
export async function probeModel({
  model,
  agent,
  signal,
  budget,
  ledger,
}: ProbeOptions): Promise<CheckResult[]> {
  const meter = createMeter({ account: `probe:${new Date().toISOString()}`, budget, ledger });
  const { role, trial } = await firstCall({ model, agent, signal }, meter);
  signal?.throwIfAborted();
  const results = "error" in trial ? [failure(trial.error)] : findings(model, role, trial);
  const { inputTokens, outputTokens, costUsd } = meter.spend();
  if (inputTokens > 0) {
    const cost = model.price ? `cost $${costUsd.toFixed(4)}` : "has no known cost, as the model has no price";
    results.push({
      level: "ok",
      message: `the call took ${inputTokens} tokens in and ${outputTokens} out, and ${cost}.`,
    });
  }
  const name = role === "ba" ? "Business Analyst" : "Architect";
  return results.map((result) => ({ ...result, message: `${name}: ${result.message}` }));
}

/** Runs the agent until it asks for a second call. If that one is a repair, the first reply was unusable. */
async function firstCall(
  { model, agent: create, signal }: ProbeOptions,
  meter: JobMeter,
): Promise<{ role: Agent["role"]; trial: Trial }> {
  const stop = new AbortController();
  let trial: Trial | undefined;

  async function generate({
    system,
    messages,
    jsonSchema,
    boundedSchema,
  }: ModelRequest): Promise<ModelReply> {
    const said = messages.at(-1)?.text ?? "";
    if (trial) {
      const [problem] = said.startsWith(REPAIR_OPENING) ? said.slice(REPAIR_OPENING.length).split("\n") : [];
      trial = { ...trial, problem };
    } else {
      const inputTokens = estimateTokens(system + JSON.stringify(jsonSchema) + said);
      const estimate = { inputTokens, outputTokens: EXPECTED_OUTPUT_TOKENS };
      try {
        await meter.authorize(model, estimate);
        const request = { system, messages, jsonSchema, boundedSchema, signal };
        trial = { reply: await attempt(model, request, { meter, estimate }) };
        return trial.reply;
      } catch (error) {
        trial = { error };
      }
    }
    stop.abort();
    throw stop.signal.reason;
  }

  const contextTokens = Math.min(model.contextTokens, MAX_CONTEXT_TOKENS);
  // The real call has its own time-out and meter, so the agent's must not interfere.
  const agent = await create({ id: model.id, contextTokens, timeoutMs: Number.POSITIVE_INFINITY, generate });
  const freeMeter = { authorize: async () => {}, record: async () => {} };
  const context = { signal: stop.signal, meter: freeMeter, board: EMPTY_BOARD };
  try {
    if (agent.role === "ba") await agent.analyse(SAMPLE_BRIEF, context);
    // A run prefers `planOrAsk`, whose schema is the larger one.
    else await (agent.planOrAsk ?? agent.plan).call(agent, SAMPLE_BRIEF, context);
  } catch (error) {
    if (!stop.signal.aborted) trial = { error };
  }
  return { role: agent.role, trial: trial ?? { error: new Error("It did not call its model.") } };
}

function failure(error: unknown): CheckResult {
  if (error instanceof ModelError && error.kind === "bad-output") return unusable(error.message);
  return { level: "error", message: messageOf(error), cause: error };
}

function unusable(problem: string): CheckResult {
  const remedy = "Use a server that enforces a JSON Schema, or a more capable model.";
  return { level: "error", message: `structured output does not work. ${problem}`, remedy };
}

function findings(
  { id, contextTokens }: Model,
  role: Agent["role"],
  { reply, problem }: { reply: ModelReply; problem?: string },
): CheckResult[] {
  const { servedContextTokens: served, usage } = reply;
  const fitted = `prompts are fitted to a context of ${contextTokens} tokens`;
  return [
    { level: "ok", message: `the key, if one is needed, was accepted, and the model ${id} answered.` },
    problem ? unusable(problem) : { level: "ok", message: "structured output works." },
    served !== undefined && served < contextTokens
      ? {
          // The Architect reads until the context is nearly full. The analyst gets there only with a long task.
          level: role === "architect" ? "error" : "warning",
          message: `${fitted}, but the server has ${served}, and cuts a longer one.`,
          remedy: `Start Ollama with OLLAMA_CONTEXT_LENGTH=${contextTokens}, or set llm.contextTokens to ${served}.`,
        }
      : {
          level: "ok",
          message: served
            ? `${fitted}, and the server has ${served}.`
            : `${fitted}. The server took ${usage.inputTokens}, and does not tell its limit.`,
        },
  ];
}
