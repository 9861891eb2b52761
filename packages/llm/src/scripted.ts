import { type Model, ModelError, type ModelRequest, type Price, type Usage } from "@joan-agents/core";
import { estimateTokens } from "./prompt/tokens.js";

/** A string is sent as it is, an error is thrown, and any other object is sent as JSON. */
export type ScriptedReply = string | Error | object;

/** The options of `scripted`. */
export interface ScriptedOptions {
  /** Default `scripted`. */
  id?: string;
  /** Default 200,000. */
  contextTokens?: number;
  /** Without one, budgets count tokens. */
  price?: Price;
  /** What each reply is billed for. By default, an estimate from the texts. */
  usage?: Usage;
}

/** A model that says what it was told to. */
export interface ScriptedModel extends Model {
  /** Every request so far, oldest first. */
  readonly calls: readonly ModelRequest[];
}

/** A model for tests. It gives the listed replies in turn, or asks a function for each, and records every call. */
export function scripted(
  script:
    | readonly ScriptedReply[]
    | ((request: ModelRequest, index: number) => ScriptedReply | Promise<ScriptedReply>),
  { id = "scripted", contextTokens = 200_000, price, usage }: ScriptedOptions = {},
): ScriptedModel {
  const calls: ModelRequest[] = [];
  return {
    id,
    contextTokens,
    price,
    calls,
    async generate(request) {
      const index = calls.push({ ...request, messages: [...request.messages] }) - 1;
      const reply = typeof script === "function" ? await script(request, index) : script[index];
      if (reply === undefined)
        throw new ModelError("invalid", `The script has no reply for call ${index + 1}.`);
      if (reply instanceof Error) throw reply;
      const text = typeof reply === "string" ? reply : JSON.stringify(reply);
      const prompt = request.system + request.messages.map((message) => message.text).join("");
      return {
        text,
        turn: { role: "assistant", text },
        usage: usage ?? { inputTokens: estimateTokens(prompt), outputTokens: estimateTokens(text) },
      };
    },
  };
}
