import { type ParseError, parse, visit } from "jsonc-parser";

const OPTIONS = { allowTrailingComma: true };

/** Reads JSON that may have comments and trailing commas. It stops at the first fault, however many follow. */
export function parseJsonc(text: string): { value?: unknown; fault?: ParseError | "too-deep" } {
  let fault: ParseError | undefined;
  function onError(error: ParseError["error"], offset: number, length: number): never {
    fault = { error, offset, length };
    throw new SyntaxError("Not valid JSON");
  }
  try {
    visit(text, { onError }, OPTIONS);
    return { value: parse(text, undefined, OPTIONS) };
  } catch {
    // The parser recurses, so the only other failure is a full stack.
    return { fault: fault ?? "too-deep" };
  }
}
