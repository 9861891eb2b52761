import { InputError, type JobContext, type Model } from "@joan-agents/core";
import { systemClock } from "@joan-agents/core/internal";
import { asData, conversation, estimateTokens } from "@joan-agents/llm";
import type * as z from "zod";
import { CallRunner, MIN_OBSERVATION_TOKENS } from "./call-runner.js";
import { replySchemas, type StepResult } from "./tool-call.js";
import type { ToolHandler } from "./tool-handler.js";

/** Caps on one request. At a cap the model is asked once more, for its result. */
export interface ArchitectLimits {
  /** Rounds of steps. Default 12. */
  maxRounds?: number;
  /** The size of the conversation. Default 120,000, and never more than the model takes. */
  maxTokens?: number;
  /** Time spent waiting for the model. Default 15 minutes. */
  maxMs?: number;
}

/** Why a request ended without a result. */
export type StopReason = "rounds" | "tokens" | "time" | "empty" | "repeated";

/** What the loop works towards. */
export interface Goal<Result> {
  result: z.ZodType<Result>;
  /** What the model is shown and held to, when `result` cannot be written as a JSON Schema. */
  offer?: z.ZodType;
  /** The first message, in about `maxTokens` at most. */
  opening(maxTokens: number): Promise<string>;
  /** What is wrong with a result that fits the schema. After two repairs, the result stands as it is. */
  findFaults?(result: Result): Promise<string[]>;
}

/** How a request ended, with every step that it took. */
export type LoopResult<Result> = { steps: StepResult[] } & ({ result: Result } | { stop: StopReason });

/** A job's context, and who watches its steps. */
export interface LoopContext extends JobContext {
  onStep?(step: StepResult): void;
}

const REPAIRS = 2;
/** The prompt and the schema take about half of this. */
const MIN_CONTEXT_TOKENS = 8192;

/** Why the loop stopped, as the end of a sentence, for the model and for people. */
export const STOP_REASONS: Record<StopReason, string> = {
  rounds: "all the rounds of steps were used",
  tokens: "the context was full",
  time: "the time was up",
  empty: "a reply held neither steps nor a result",
  repeated: "a round only repeated earlier steps",
};

/** Asks the model for steps, runs them, gives it the observations and asks again, until a result or a cap. */
export class ReActAgent {
  readonly #limits: Required<ArchitectLimits>;

  constructor(
    private readonly model: Model,
    private readonly system: string,
    private readonly handler: ToolHandler,
    { maxRounds = 12, maxTokens = 120_000, maxMs = 900_000 }: ArchitectLimits = {},
  ) {
    this.#limits = { maxRounds, maxMs, maxTokens: Math.min(maxTokens, model.contextTokens) };
    if (this.#limits.maxTokens < MIN_CONTEXT_TOKENS) {
      throw new InputError(
        `The Architect needs a context of at least ${MIN_CONTEXT_TOKENS} tokens, and has ` +
          `${this.#limits.maxTokens}. Give the model a larger one, and set llm.contextTokens to it.`,
      );
    }
  }

  async run<Result>(goal: Goal<Result>, context: LoopContext): Promise<LoopResult<Result>> {
    const { model, system, handler } = this;
    const { maxRounds, maxTokens, maxMs } = this.#limits;
    const { clock = systemClock } = context;
    const chat = conversation({
      model,
      system,
      context,
      trim: true,
      ...replySchemas(handler.tools, goal.result, goal.offer),
    });
    const calls = new CallRunner(handler, context);
    // The last part of the context is kept for the result and its repairs.
    const room = (): number => Math.floor(maxTokens * 0.75) - chat.tokens;

    let message = await goal.opening(Math.floor(room() * 0.6));
    let stop: StopReason | undefined;
    let rounds = 0;
    let repairs = 0;
    let waitedMs = 0;
    for (;;) {
      const askedAt = clock.now();
      const { steps, result } = await chat.send(stop ? `${message}\n\n${lastCall(stop)}`.trim() : message);
      waitedMs += clock.now() - askedAt;

      // A result sent with new steps was written without their observations. The steps run, and the model is asked again.
      if (result != null && (stop || calls.hasRun(steps))) {
        if (!calls.hasRun(steps)) calls.decline(steps);
        const faults = (await goal.findFaults?.(result)) ?? [];
        if (faults.length === 0 || repairs++ === REPAIRS) return { steps: calls.steps, result };
        message = repairRequest(faults, maxTokens / 20);
      } else if (stop) {
        calls.decline(steps);
        return { steps: calls.steps, stop };
      } else {
        if (calls.hasRun(steps)) stop = steps.length === 0 ? "empty" : "repeated";
        message = await calls.run(steps, room());
        if (++rounds >= maxRounds) stop ??= "rounds";
        if (room() - estimateTokens(message) < MIN_OBSERVATION_TOKENS) stop ??= "tokens";
        if (waitedMs >= maxMs) stop ??= "time";
        if (!stop) message += `\n\nRounds left: ${maxRounds - rounds}.`;
      }
    }
  }
}

function lastCall(stop: StopReason): string {
  return (
    `No more steps will be run, because ${STOP_REASONS[stop]}. Give your result now, with no steps, ` +
    "from what you have seen. Say in it what you could not check."
  );
}

function repairRequest(faults: string[], maxTokens: number): string {
  const list = asData("faults found by code", faults.map((fault) => `- ${fault}`).join("\n"), { maxTokens });
  return `Your result was checked, and has these faults:\n\n${list}\n\nSend the whole result again with all of them mended.`;
}
