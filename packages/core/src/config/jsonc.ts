import { type ParseError, parse, visit } from "jsonc-parser";

const OPTIONS = { allowTrailingComma: true };

/** Reads JSON that may have comments and trailing commas. It stops at the first error, however many follow. */
export function parseJsonc(text: string): { value?: unknown; syntaxError?: ParseError | "too-deep" } {
  let syntaxError: ParseError | undefined;
  function onError(error: ParseError["error"], offset: number, length: number): never {
    syntaxError = { error, offset, length };
    throw new SyntaxError("Not valid JSON");
  }
  try {
    visit(text, { onError }, OPTIONS);
    return { value: parse(text, undefined, OPTIONS) };
  } catch {
    // The parser recurses, so the only other failure is a full stack.
    return { syntaxError: syntaxError ?? "too-deep" };
  }
}
