import { type JobContext, type Message, type Model, ModelError, type Usage } from "@joan-agents/core";
import type * as z from "zod";
import { estimateTokens } from "./prompt/tokens.js";
import type { Reading } from "./reply/read-json.js";
import { replyReader } from "./reply/reader.js";
import { send } from "./request/send.js";

const REPAIRS = 2;
/** How the message that asks for a repair starts. The fault follows, up to the end of the line. */
export const REPAIR_OPENING = "Your last reply could not be used. ";
/** What a reply is expected to take, thinking included, when the budget is asked. */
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
  /** The job's meter, signal and warnings. */
  context: JobContext;
}

/** An exchange with a model in which every reply is a `T`. Its history is only ever appended to. */
export interface Conversation<T> {
  /**
   * Says `text` and returns the validated reply. An unusable reply is sent back for repair at most twice, and then
   * this throws a `bad-output` `ModelError`. When the job's signal aborts, it throws the signal's reason.
   */
  send(text: string): Promise<T>;
  /** About how much of the model's context is taken, the system prompt and the schema included. */
  readonly tokens: number;
}

/** Starts a conversation. This is the one way to a model: it validates, repairs, retries, times out and meters. */
export function conversation<T>(options: ConversationOptions<T>): Conversation<T> {
  const { model, system, schema, offer = schema, trim = false, context } = options;
  const { jsonSchema, boundedSchema, read } = replyReader(schema, { offer, trim, warn: context.warn });
  const messages: Message[] = [];
  let tokens = estimateTokens(system + JSON.stringify(jsonSchema));
  let cachedTokens = 0;

  function append(message: Message): void {
    messages.push(message);
    tokens += estimateTokens(message.text);
  }

  async function exchange(text: string): Promise<Reading<T>> {
    append({ role: "user", text: wellFormed(text) });
    if (tokens > model.contextTokens) {
      const sizes = `about ${tokens} tokens, and ${model.id} takes ${model.contextTokens}`;
      throw new ModelError("too-long", `The request is too long for the model: it has ${sizes}.`);
    }
    const request = { system: wellFormed(system), messages: [...messages], jsonSchema, boundedSchema };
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
      if (error instanceof ModelError && error.kind === "bad-output") return { fault: error.message };
      throw error;
    }
  }

  return {
    get tokens() {
      return tokens;
    },
    async send(text) {
      let reading = await exchange(text);
      for (let repairs = 0; "fault" in reading; repairs++) {
        if (repairs === REPAIRS) {
          const message = `${model.id} gave no usable reply, even after ${REPAIRS} repairs. ${reading.fault}`;
          throw new ModelError("bad-output", message);
        }
        reading = await exchange(
          `${REPAIR_OPENING}${reading.fault}\n` +
            "Send the whole reply again, as one complete JSON object that fits the schema, and nothing else.",
        );
      }
      return reading.value;
    },
  };
}

/** Half of a surrogate pair makes a provider refuse the whole request, which would end the run. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\uFFFD");
}
