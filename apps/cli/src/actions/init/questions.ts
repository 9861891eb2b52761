import type { Context } from "../../context.js";
import { oneLine } from "../../output/text.js";

/** Asks the person at the terminal to pick one. The first is the default. */
export type Ask = <T>(message: string, choices: { value: T; label: string; hint?: string }[]) => Promise<T>;

const LONG_LIST = 10;

/** Gives `undefined` with `--yes`, or when there is no terminal to ask on. */
export async function openQuestions(context: Context, yes = false): Promise<Ask | undefined> {
  if (yes || !context.interactive) return undefined;
  const { out, stdin: input, stderr: output } = context;
  const { autocomplete, select } = await import("@clack/prompts");
  return async (message, choices) => {
    const options = choices.map(({ label, hint }, at) => ({
      value: at,
      label: out.clean(oneLine(label)),
      hint,
    }));
    const question = { message: out.clean(message), options, maxItems: LONG_LIST, input, output };
    const answer = await (options.length > LONG_LIST ? autocomplete(question) : select(question));
    const choice = typeof answer === "number" ? choices[answer] : undefined;
    if (!choice) throw new DOMException("Cancelled", "AbortError");
    return choice.value;
  };
}
