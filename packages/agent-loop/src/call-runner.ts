import { asData, estimateTokens, fairShare } from "@joan-agents/llm";
import { STEPS_PER_ROUND, type StepResult, type ToolCall } from "./tool-call.js";
import type { Observation, ToolHandler } from "./tool-handler.js";

const MAX_OBSERVATION_TOKENS = 6000;
/** Every later call pays for a round's observations again, so a round is capped even in a large context. */
const MAX_ROUND_TOKENS = 24_000;
/** An observation that is cut shorter than this tells the model nothing. */
export const MIN_OBSERVATION_TOKENS = 250;
/** What an observation's tags and label take. */
const FRAME_TOKENS = 50;
/** A tool keeps this much free for saying what it left out, so it needs more room than its output takes. */
const MARGIN_TOKENS = 100;

/** Runs and records the tool calls of one request. It skips repeats, and calls that depend on a failed one. */
export class CallRunner {
  readonly steps: StepResult[] = [];
  /** The calls made since the last edit, by `keyOf`. */
  readonly #made = new Map<string, { id: string; ok: boolean }>();

  constructor(
    private readonly handler: ToolHandler,
    private readonly onStep?: (step: StepResult) => void,
  ) {}

  /** Whether every one of `steps` has been run before. */
  haveRun(steps: ToolCall[]): boolean {
    return steps.every((step) => this.#made.has(keyOf(step)));
  }

  /** Runs steps in order, and returns their observations as a message of about `room` tokens at most. */
  async run(steps: ToolCall[], room: number): Promise<string> {
    const failed = new Set<string>();
    const blocks: string[] = [];
    let left = Math.min(room, MAX_ROUND_TOKENS);
    const needs = await this.#measure(steps.slice(0, STEPS_PER_ROUND), left);
    for (const [index, step] of steps.entries()) {
      const waiting = needs.slice(index);
      const share = Math.min(
        fairShare(waiting, left - waiting.length * FRAME_TOKENS),
        MAX_OBSERVATION_TOKENS,
      );
      const reason = reasonToSkip(step, { index, failed, left });
      const observed = reason
        ? { ok: false, observation: `Not run: ${reason}.` }
        : await this.#runOnce(step, Math.max(share, MIN_OBSERVATION_TOKENS));
      if (!observed.ok) failed.add(step.id);
      this.#record(step, observed);
      const block = asData(
        `step ${step.id}, ${step.tool}, ${observed.ok ? "ok" : "FAILED"}`,
        observed.observation,
      );
      blocks.push(block);
      left -= estimateTokens(block);
    }
    return blocks.join("\n\n");
  }

  /** Records steps that came too late to be run. */
  decline(steps: ToolCall[]): void {
    for (const step of steps) this.#record(step, { ok: false, observation: "Not run: the result was due." });
  }

  /** How many tokens each step needs. This lets a long output use the room that later, short ones will not. */
  async #measure(steps: ToolCall[], room: number): Promise<number[]> {
    const isTight = steps.length > 1 && steps.length * (MAX_OBSERVATION_TOKENS + FRAME_TOKENS) > room;
    const needs: number[] = [];
    for (const step of steps) {
      const canTry = isTight && this.handler.toolOf(step)?.repeatable;
      const trial = canTry && (await this.handler.handle(step, MAX_OBSERVATION_TOKENS));
      needs.push(trial ? estimateTokens(trial.observation) + MARGIN_TOKENS : MAX_OBSERVATION_TOKENS);
    }
    return needs;
  }

  async #runOnce(step: ToolCall, maxTokens: number): Promise<Observation> {
    const call = keyOf(step);
    const earlier = this.#made.get(call);
    if (earlier) {
      return { ok: earlier.ok, observation: `The same as step ${earlier.id}, so it was not run again.` };
    }
    const observed = await this.handler.handle(step, maxTokens);
    if (observed.ok && this.handler.toolOf(step)?.writes) this.#made.clear();
    this.#made.set(call, { id: step.id, ok: observed.ok });
    return observed;
  }

  #record({ id, description, tool, args }: ToolCall, observed: Observation): void {
    const result = { id, description, tool, args, ...observed };
    this.steps.push(result);
    this.onStep?.(result);
  }
}

function reasonToSkip(
  step: ToolCall,
  round: { index: number; failed: Set<string>; left: number },
): string | undefined {
  const needed = step.dependsOn.find((id) => round.failed.has(id));
  if (needed !== undefined) return `it depends on step ${needed}, which did not succeed`;
  if (round.index >= STEPS_PER_ROUND) return `a round has at most ${STEPS_PER_ROUND} steps`;
  return round.left < MIN_OBSERVATION_TOKENS ? "the context is full" : undefined;
}

/** The same for two steps that ask for the same thing, whatever the order of their keys. */
function keyOf({ tool, args }: ToolCall): string {
  const given = Object.entries(args ?? {}).filter(([, value]) => value !== null);
  return JSON.stringify([tool, given.sort(([a], [b]) => (a < b ? -1 : 1))]);
}
