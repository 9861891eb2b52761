import type { Codebase } from "@joan-agents/codebase";
import {
  type BriefAttachment,
  type Image,
  InputError,
  type JobContext,
  type Model,
  TaskError,
  type TaskLookup,
} from "@joan-agents/core";
import { type ResultSpec, systemClock } from "@joan-agents/core/internal";
import { conversation, estimateTokens, imageTokens, systemPrompt, unseenImagesNote } from "@joan-agents/llm";
import { CallRunner, MIN_OBSERVATION_TOKENS } from "./call-runner.js";
import roundsPrompt from "./prompts/rounds.md";
import { normaliseReply, type Reply, replySchemas, type StepResult } from "./tool-call.js";
import { ToolHandler } from "./tool-handler.js";
import { historyTools } from "./tools/history.js";
import { readingTools } from "./tools/reading.js";
import { taskTools } from "./tools/tasks.js";
import { combineTools, describeTools, type Toolbox } from "./tools/tool.js";

/** Caps on one request. At a cap the model is asked once more, for its result. */
export interface LoopLimits {
  /** Rounds of steps. Default 12. */
  maxRounds?: number;
  /** The size of the conversation. Default 120,000, and never more than the model takes. */
  maxTokens?: number;
  /** Time spent waiting for the model. Default 15 minutes. */
  maxMs?: number;
}

/** The options of a `ReActAgent`. With `limits.maxRounds` at 0, the model is offered no tools. */
interface LoopOptions {
  model: Model;
  /** Tells the model who it is and what its job is. */
  prompt: string;
  /** The team's own advice to the model, as Markdown. */
  guidance?: string;
  /** Brings the tools that read code. */
  codebase?: Codebase;
  /** Offered beside the built-in tools. They need a codebase. */
  toolboxes?: (Toolbox | undefined)[];
  limits?: LoopLimits;
}

/** One piece of work. */
interface LoopRequest<Result> {
  spec: ResultSpec<Result>;
  /** Writes what is asked, in about `maxTokens` at most. */
  describe(maxTokens: number): string | Promise<string>;
  /** Writes what the model is shown of the repository before it asks for anything. */
  showRepository?(maxTokens: number): Promise<string>;
  /** The pictures among these go with the first message. */
  attachments?: BriefAttachment[];
  /** Called as each step ends. */
  onStep?(step: StepResult): void;
}

/** Why a request can end without a result. Each is the end of a sentence, for the model and for people. */
const STOP_REASONS = {
  rounds: "all the rounds of steps were used",
  tokens: "the context was full",
  time: "the time was up",
  empty: "a reply held neither steps nor a result",
  repeated: "a round only repeated earlier steps",
};

/** The prompt and the schema take about half of this. */
const MIN_CONTEXT_TOKENS = 8192;
/** The rest of the context is kept for the result and its repairs. */
const USABLE_SHARE = 0.75;
/** The first message's share of the usable context. The rest is for observations. */
const OPENING_SHARE = 0.6;
/** The request's share of the first message. The repository gets what the request leaves. */
const REQUEST_SHARE = 0.7;
/** The most of the usable context that pictures may take. */
const IMAGE_SHARE = 0.5;

/** Asks the model for steps, runs them, gives it the observations and asks again, until a result or a cap. */
export class ReActAgent {
  readonly #limits: Required<LoopLimits>;

  constructor(private readonly options: LoopOptions) {
    const { maxRounds = 12, maxTokens = 120_000, maxMs = 900_000 } = options.limits ?? {};
    this.#limits = { maxRounds, maxMs, maxTokens: Math.min(maxTokens, options.model.contextTokens) };
    if (maxRounds > 0 && this.#limits.maxTokens < MIN_CONTEXT_TOKENS) {
      throw new InputError(
        `The Architect needs a context of at least ${MIN_CONTEXT_TOKENS} tokens, and has ` +
          `${this.#limits.maxTokens}. Give the model a larger one, and set llm.contextTokens to it.`,
      );
    }
    // This refuses a badly named tool at once, before any task is taken.
    this.#tools();
  }

  /** Like `attempt`, but throws a `TaskError` when the model gives no result. */
  async run<Result>(request: LoopRequest<Result>, context: JobContext): Promise<Result> {
    const outcome = await this.attempt(request, context);
    if ("result" in outcome) return outcome.result;
    throw new TaskError(`${this.options.model.id} ${outcome.failure}`);
  }

  /**
   * A result that still fails its check after the repairs is returned too, because core checks it again and says what
   * is wrong. A `failure` is a sentence whose subject, the model, is left out.
   */
  async attempt<Result>(
    request: LoopRequest<Result>,
    context: JobContext,
  ): Promise<{ steps: StepResult[] } & ({ result: Result } | { failure: string })> {
    const { model, prompt, guidance, codebase } = this.options;
    const { maxRounds, maxTokens, maxMs } = this.#limits;
    const { clock = systemClock, signal } = context;
    const { spec, onStep } = request;
    const tools = this.#tools(context.board?.lookup);
    const hasTools = Object.keys(tools).length > 0;
    const calls = new CallRunner(new ToolHandler(tools, codebase, signal), onStep);
    let stop: keyof typeof STOP_REASONS | undefined;

    /** A result that comes with new steps was written without their observations, so it counts only at a cap. */
    const finalResult = ({ steps, result }: Reply<Result>): Result | undefined =>
      stop || calls.haveRun(steps) ? (result ?? undefined) : undefined;

    const chat = conversation({
      model,
      system: systemPrompt(
        hasTools ? [prompt, roundsPrompt, describeTools(tools)].join("\n") : prompt,
        guidance,
      ),
      ...replySchemas(tools, spec),
      normalise: normaliseReply,
      trim: true,
      context,
      async findProblems(reply) {
        const result = finalResult(reply);
        if (result === undefined) return [];
        const { errors = [], warnings = [] } = await spec.check(result);
        return [...errors, ...warnings];
      },
    });
    const room = (): number => Math.floor(maxTokens * USABLE_SHARE) - chat.tokens;

    const { shown, leftOut } = fitImages(request.attachments ?? [], room() * IMAGE_SHARE);
    const textRoom = room() - imageTokens(shown);
    let message = await firstMessage(request, hasTools ? textRoom * OPENING_SHARE : textRoom);
    if (leftOut.length > 0) {
      context.warn?.(
        `The context of ${model.id} has no room for ${leftOut.length} of the attached pictures.`,
      );
      message += `\n\n${unseenImagesNote(leftOut)}`;
    }
    let waitedMs = 0;
    for (let round = 1; ; round++) {
      const askedAt = clock.now();
      const reply = await chat.send(message, round === 1 ? shown : []);
      waitedMs += clock.now() - askedAt;

      const { steps } = reply;
      const result = finalResult(reply);
      if (stop && (result === undefined || !calls.haveRun(steps))) calls.decline(steps);
      if (result !== undefined) return { steps: calls.steps, result };
      if (stop) {
        return {
          steps: calls.steps,
          failure: `gave no ${spec.name}, even when asked again after ${STOP_REASONS[stop]}.`,
        };
      }

      if (calls.haveRun(steps)) stop = steps.length === 0 ? "empty" : "repeated";
      const observations = await calls.run(steps, room());
      if (round >= maxRounds) stop ??= "rounds";
      if (room() - estimateTokens(observations) < MIN_OBSERVATION_TOKENS) stop ??= "tokens";
      if (waitedMs >= maxMs) stop ??= "time";
      const closing = stop ? lastCall(STOP_REASONS[stop]) : `Rounds left: ${maxRounds - round}.`;
      message = `${observations}\n\n${closing}`.trim();
    }
  }

  #tools(lookup?: TaskLookup): Toolbox {
    const { codebase, toolboxes = [] } = this.options;
    if (this.#limits.maxRounds === 0) return {};
    return combineTools([
      codebase && readingTools,
      codebase?.history && historyTools(codebase.history),
      lookup && taskTools(lookup),
      ...toolboxes,
    ]);
  }
}

function fitImages(attachments: BriefAttachment[], maxTokens: number): { shown: Image[]; leftOut: Image[] } {
  const shown: Image[] = [];
  const leftOut: Image[] = [];
  for (const { image } of attachments) {
    if (image) (imageTokens([...shown, image]) <= maxTokens ? shown : leftOut).push(image);
  }
  return { shown, leftOut };
}

/** The request comes last, where models weigh it most. */
async function firstMessage(request: LoopRequest<unknown>, maxTokens: number): Promise<string> {
  const text = await request.describe(Math.floor(maxTokens * REQUEST_SHARE));
  const repository = await request.showRepository?.(Math.floor(maxTokens - estimateTokens(text)));
  return repository ? `# The repository\n\n${repository}\n\n${text}` : text;
}

function lastCall(reason: string): string {
  return (
    `No more steps will be run, because ${reason}. Give your result now, with no steps, ` +
    "from what you have seen. Say in it what you could not check."
  );
}
