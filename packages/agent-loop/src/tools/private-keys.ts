import type { Codebase } from "@joan-agents/codebase";
import { maskSecrets } from "@joan-agents/core/internal";

const KEY_LIKE = /[A-Za-z0-9+/=]{20}/;
/** A line that was cut stays cut, but a mask can be longer than the secret that it replaces. */
const MIN_SHOWN = 200;

/** Masks a line as part of its whole file. A private key is known by its start, which a match or an excerpt may leave out. */
export function keyHider(codebase: Codebase): (path: string, line: number, text: string) => Promise<string> {
  const files = new Map<string, { plain: string[]; masked: string[] }>();
  return async (path, line, text) => {
    if (!KEY_LIKE.test(text)) return text;
    let file = files.get(path);
    if (!file) {
      const whole = (await codebase.read(path, { maxCharacters: Number.MAX_SAFE_INTEGER })).text;
      file = { plain: whole.split("\n"), masked: maskSecrets(whole).split("\n") };
      files.set(path, file);
    }
    const masked = file.masked[line - 1] ?? "";
    return masked === file.plain[line - 1] ? text : masked.slice(0, Math.max(text.length, MIN_SHOWN));
  };
}
