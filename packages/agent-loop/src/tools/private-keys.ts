import type { Codebase } from "@joan-agents/codebase";
import { maskSecrets } from "@joan-agents/core/internal";

const KEY_LIKE = /[A-Za-z0-9+/=]{20}/;

/** Blanks the lines of a private key. Only the header gives one away, and a match or an excerpt may not include it. */
export function keyHider(codebase: Codebase): (path: string, line: number, text: string) => Promise<string> {
  const maskedFiles = new Map<string, string[]>();
  return async (path, line, text) => {
    if (!KEY_LIKE.test(text)) return text;
    let masked = maskedFiles.get(path);
    if (!masked) {
      const file = await codebase.read(path, { maxCharacters: Number.MAX_SAFE_INTEGER });
      masked = file.text.includes("PRIVATE KEY") ? maskSecrets(file.text).split("\n") : [];
      maskedFiles.set(path, masked);
    }
    return masked[line - 1] === "" ? "" : text;
  };
}
