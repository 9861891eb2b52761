import {
  type Image,
  type JobContext,
  type Message,
  type Model,
  ModelError,
  type Usage,
} from "@joan-agents/core";
import type * as z from "zod";
import { imageTokens, unseenImagesNote } from "./prompt/attachments.js";
import { asData } from "./prompt/data.js";
import { estimateTokens } from "./prompt/tokens.js";
import type { Reading } from "./reply/read-json.js";
import { replyReader } from "./reply/reader.js";
import { send } from "./request/send.js";

const MAX_REPAIRS = 2;
/** Starts the message that sends an unreadable reply back. The problem follows, up to the end of the line. */
export const REPAIR_OPENING = "Your last reply could not be used. ";
/** The budget assumes that a reply takes this many tokens, thinking included. */
export const EXPECTED_OUTPUT_TOKENS = 1500;

/** The options of `conversation`. */
export interface ConversationOptions<T> {
  model: Model;
  system: string;
  /** Every reply is validated against this, refinements included. */
  schema: z.ZodType<T>;
  /** The schema that the model is shown and held to, when `schema` forgives more than should be offered. */
  offer?: z.ZodType;
  /**
   * Trims a reply that is only out of bounds, where it would otherwise be sent back: a number is clamped, a long text
   * or list is cut, and an empty text is left out. No server enforces every bound, and a repair is a paid call.
   */
  trim?: boolean;
  /** Rewrites a reply before it is validated, so that other shapes than the offered one can be accepted. */
  normalise?(reply: unknown): unknown;
  /** Says what is wrong with a reply that fits the schema. Such a reply is sent back for repair too. */
  findProblems?(reply: T): Promise<string[]>;
  /** The job's meter, signal and warnings. */
  context: JobContext;
}

/** An exchange with a model in which every reply is a `T`. */
export interface Conversation<T> {
  /**
   * Sends a message and returns the validated reply. A bad reply is sent back for repair at most twice. After that, the
   * last reply that fitted the schema is returned with its problems. If none did, this throws a `bad-output`
   * `ModelError`. When the job's signal aborts, it throws the signal's reason.
   */
  send(text: string, images?: Image[]): Promise<T>;
  /** About how much of the model's context is taken, the system prompt and the schema included. */
  readonly tokens: number;
}

/** Starts a conversation. Every model call goes through here, to be validated, repaired, retried, timed and metered. */
export function conversation<T>(options: ConversationOptions<T>): Conversation<T> {
  const { model, system, schema, offer = schema, trim = false, normalise, findProblems, context } = options;
  const { jsonSchema, boundedSchema, read } = replyReader(schema, {
    offer,
    trim,
    normalise,
    warn: context.warn,
  });
  let messages: Message[] = [];
  let tokens = estimateTokens(system + JSON.stringify(jsonSchema));
  let cachedTokens = 0;

  function append(message: Message): void {
    messages = [...messages, message];
    tokens += estimateTokens(message.text) + imageTokens(message.images);
  }

  async function getReply(): Promise<Reading<T>> {
    if (tokens > model.contextTokens) {
      const sizes = `about ${tokens} tokens, and ${model.id} takes ${model.contextTokens}`;
      throw new ModelError("too-long", `The request is too long for the model: it has ${sizes}.`);
    }
    const request = { system: wellFormed(system), messages, jsonSchema, boundedSchema };
    const estimate: Usage = {
      inputTokens: tokens,
      outputTokens: EXPECTED_OUTPUT_TOKENS,
      cacheReadTokens: cachedTokens,
    };
    try {
      const { text: reply, turn, usage } = await send(model, request, estimate, context);
      // Providers refuse a history that holds an empty turn.
      if (reply.trim() !== "") append(turn);
      tokens = Math.max(tokens, usage.inputTokens + usage.outputTokens);
      cachedTokens = (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0);
      return read(reply);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      if (error.kind === "bad-output") return { problem: error.message };
      if (error.reason !== "images" || !messages.some(({ images }) => images)) throw error;
      context.warn?.(`${model.id} refused a picture, so it was asked again without pictures.`);
      tokens -= imageTokens(messages.flatMap(({ images = [] }) => images));
      messages = messages.map(withoutImages);
      return getReply();
    }
  }

  return {
    get tokens() {
      return tokens;
    },
    async send(text, images = []) {
      append({ role: "user", text: wellFormed(text), ...(images.length > 0 && { images }) });
      let lastValid: { value: T } | undefined;
      for (let repairs = 0; ; repairs++) {
        const reading = await getReply();
        let repair: string;
        if ("value" in reading) {
          const problems = (await findProblems?.(reading.value)) ?? [];
          if (problems.length === 0) return reading.value;
          lastValid = reading;
          repair = askToFix(problems, model);
        } else if (repairs === MAX_REPAIRS && !lastValid) {
          const message = `${model.id} gave no usable reply, even after ${MAX_REPAIRS} repairs. ${reading.problem}`;
          throw new ModelError("bad-output", message);
        } else repair = askForValidJson(reading.problem);

        if (repairs === MAX_REPAIRS && lastValid) return lastValid.value;
        append({ role: "user", text: wellFormed(repair) });
      }
    },
  };
}

function askForValidJson(problem: string): string {
  return `${REPAIR_OPENING}${problem}\nSend the whole reply again, as one complete JSON object that fits the schema, and nothing else.`;
}

function askToFix(problems: string[], { contextTokens }: Model): string {
  const lines = problems.map((problem) => `- ${problem}`).join("\n");
  const list = asData("problems found by code", lines, { maxTokens: contextTokens / 20 });
  return `Your result was checked, and has these problems:\n\n${list}\n\nSend the whole result again with all of them fixed.`;
}

function withoutImages({ images, ...message }: Message): Message {
  return images ? { ...message, text: `${message.text}\n\n${unseenImagesNote(images)}` } : message;
}

/** Half of a surrogate pair makes a provider refuse the whole request, which would end the run. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\uFFFD");
}
