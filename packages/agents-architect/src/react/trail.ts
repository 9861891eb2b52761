import { asData, estimateTokens } from "@joan-agents/llm";
import { STEPS_PER_ROUND, type Step, type StepResult } from "./step.js";
import type { Observation, ToolHandler } from "./tool-handler.js";

const MOST_OBSERVATION_TOKENS = 6000;
/** An observation that is cut shorter than this tells the planner nothing. */
export const LEAST_OBSERVATION_TOKENS = 250;
/** What an observation's tags and label take. */
const FRAME_TOKENS = 50;

interface TrailOptions {
  signal?: AbortSignal;
  onStep?(step: StepResult): void;
}

/** The steps of one request so far. It decides which of a round's steps are worth running. */
export class Trail {
  readonly steps: StepResult[] = [];
  /** The id of the step that made each call, for calls whose outcome would still be the same. */
  readonly #made = new Map<string, { id: string; ok: boolean }>();

  constructor(
    private readonly handler: ToolHandler,
    private readonly options: TrailOptions,
  ) {}

  /** Whether every one of `steps` has been run before. */
  hasRun(steps: Step[]): boolean {
    return steps.every((step) => this.#made.has(callOf(step)));
  }

  /** Runs steps in order, and returns their observations as a message of about `room` tokens at most. */
  async run(steps: Step[], room: number): Promise<string> {
    const failed = new Set<string>();
    const blocks: string[] = [];
    let left = room;
    for (const [index, step] of steps.entries()) {
      const waiting = Math.max(1, Math.min(steps.length, STEPS_PER_ROUND) - index);
      const share = Math.max(LEAST_OBSERVATION_TOKENS, Math.floor(left / waiting) - FRAME_TOKENS);
      const obstacle = obstacleTo(step, { index, failed, left });
      const outcome = obstacle
        ? { ok: false, observation: `Not run: ${obstacle}.` }
        : await this.#runOnce(step, Math.min(share, MOST_OBSERVATION_TOKENS));
      if (!outcome.ok) failed.add(step.id);
      this.#record(step, outcome);
      const block = asData(
        `step ${step.id}, ${step.tool}, ${outcome.ok ? "ok" : "FAILED"}`,
        outcome.observation,
      );
      blocks.push(block);
      left -= estimateTokens(block);
    }
    return blocks.join("\n\n");
  }

  /** Records steps that came too late to be run. */
  decline(steps: Step[]): void {
    for (const step of steps) this.#record(step, { ok: false, observation: "Not run: the result was due." });
  }

  async #runOnce(step: Step, maxTokens: number): Promise<Observation> {
    const call = callOf(step);
    const earlier = this.#made.get(call);
    if (earlier) {
      return { ok: earlier.ok, observation: `The same as step ${earlier.id}, so it was not run again.` };
    }
    const outcome = await this.handler.handle(step, { maxTokens, signal: this.options.signal });
    if (outcome.ok && this.handler.tools[step.tool]?.writes) this.#made.clear();
    this.#made.set(call, { id: step.id, ok: outcome.ok });
    return outcome;
  }

  #record({ id, description, tool, args }: Step, outcome: Observation): void {
    const result = { id, description, tool, args, ...outcome };
    this.steps.push(result);
    this.options.onStep?.(result);
  }
}

function obstacleTo(
  step: Step,
  round: { index: number; failed: Set<string>; left: number },
): string | undefined {
  const needed = step.dependsOn.find((id) => round.failed.has(id));
  if (needed !== undefined) return `it depends on step ${needed}, which did not succeed`;
  if (round.index >= STEPS_PER_ROUND) return `a round has at most ${STEPS_PER_ROUND} steps`;
  return round.left < LEAST_OBSERVATION_TOKENS ? "the context is full" : undefined;
}

/** The same for two steps that ask for the same thing, whatever the order of their keys. */
function callOf({ tool, args }: Step): string {
  const given = Object.entries(args ?? {}).filter(([, value]) => value !== null);
  return JSON.stringify([tool, given.sort(([a], [b]) => (a < b ? -1 : 1))]);
}
