import { asData, estimateTokens } from "@joan-agents/llm";
import { STEPS_PER_ROUND, type StepResult, type ToolCall } from "./tool-call.js";
import type { Observation, ToolHandler } from "./tool-handler.js";

const MAX_OBSERVATION_TOKENS = 6000;
/** An observation that is cut shorter than this tells the model nothing. */
export const MIN_OBSERVATION_TOKENS = 250;
/** What an observation's tags and label take. */
const FRAME_TOKENS = 50;

interface CallRunnerOptions {
  signal?: AbortSignal;
  onStep?(step: StepResult): void;
}

/** Runs and records the tool calls of one request. It skips repeats, and calls that depend on a failed one. */
export class CallRunner {
  readonly steps: StepResult[] = [];
  /** The calls made since the last edit, by `keyOf`. */
  readonly #made = new Map<string, { id: string; ok: boolean }>();

  constructor(
    private readonly handler: ToolHandler,
    private readonly options: CallRunnerOptions,
  ) {}

  /** Whether every one of `steps` has been run before. */
  hasRun(steps: ToolCall[]): boolean {
    return steps.every((step) => this.#made.has(keyOf(step)));
  }

  /** Runs steps in order, and returns their observations as a message of about `room` tokens at most. */
  async run(steps: ToolCall[], room: number): Promise<string> {
    const failed = new Set<string>();
    const blocks: string[] = [];
    let left = room;
    for (const [index, step] of steps.entries()) {
      const waiting = Math.max(1, Math.min(steps.length, STEPS_PER_ROUND) - index);
      const share = Math.max(MIN_OBSERVATION_TOKENS, Math.floor(left / waiting) - FRAME_TOKENS);
      const reason = reasonToSkip(step, { index, failed, left });
      const observed = reason
        ? { ok: false, observation: `Not run: ${reason}.` }
        : await this.#runOnce(step, Math.min(share, MAX_OBSERVATION_TOKENS));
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

  async #runOnce(step: ToolCall, maxTokens: number): Promise<Observation> {
    const call = keyOf(step);
    const earlier = this.#made.get(call);
    if (earlier) {
      return { ok: earlier.ok, observation: `The same as step ${earlier.id}, so it was not run again.` };
    }
    const observed = await this.handler.handle(step, { maxTokens, signal: this.options.signal });
    if (observed.ok && this.handler.tools[step.tool]?.writes) this.#made.clear();
    this.#made.set(call, { id: step.id, ok: observed.ok });
    return observed;
  }

  #record({ id, description, tool, args }: ToolCall, observed: Observation): void {
    const result = { id, description, tool, args, ...observed };
    this.steps.push(result);
    this.options.onStep?.(result);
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
