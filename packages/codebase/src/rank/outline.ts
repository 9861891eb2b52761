import type { OutlineEntry } from "../types.js";
import type { Definition } from "./definitions.js";

const MAX_PREAMBLE_LINES = 15;
/** Comments, decorators, attributes and C's return types on a line of their own belong to the definition below them. */
const PREAMBLE =
  /^\s*(?:\/\/|\/?\*|#(?!include|define|endif|if)|@|template ?<)|^[A-Za-z_][\w *]*(?<!^end|^else)$/;
/** A line that only closes a block. */
const CLOSING = /^\s*(?:\}[\w *,)\]]*;|\}\)*,?|end)\s*(?:\/[/*].*)?$/;
/** The class of a C++ method that is defined outside it, as in `int Cart::size() {`. */
const QUALIFIED = /^[^(=]{0,200}?(\w{1,80})::~?\w{1,80} ?\(/;

const indentOf = (line: string): number => line.search(/\S/);

/** The line, from 0, on which each definition starts. */
function lineNumbersOf(definitions: readonly Definition[], source: Buffer): number[] {
  let [line, offset] = [0, 0];
  return definitions.map((definition) => {
    for (; offset < definition.offset; offset++) if (source[offset] === 0x0a) line++;
    return line;
  });
}

function withPreamble(lines: readonly string[], line: number, previous: number): number {
  const limit = Math.max(previous + 1, line - MAX_PREAMBLE_LINES);
  let first = line;
  while (first > limit && PREAMBLE.test(lines[first - 1] ?? "")) first--;
  return first;
}

/**
 * The last line of a definition, at most `limit`. That is the line that closes its block or, as in Python, the last line
 * before a statement that is indented no further than the definition.
 */
function lastLineOf(lines: readonly string[], line: number, indent: number, limit: number): number {
  let last = line;
  for (let at = line + 1; at <= limit; at++) {
    const text = lines[at] ?? "";
    if (text.trim() === "") continue;
    const depth = indentOf(text);
    if (depth === indent && CLOSING.test(text)) return at;
    const followsGap = at > last + 1;
    const isNewStatement =
      depth <= indent && /^\s*(?:if|else|try|with|for|return)\b|^\s*[\w.$]+\(/.test(text);
    if ((isNewStatement && followsGap) || (depth < indent && CLOSING.test(text))) break;
    last = at;
  }
  return last;
}

/** Works out the lines and the full name of each definition. The result has the order of `definitions`. */
export function outlineOf(definitions: readonly Definition[], source: Buffer): OutlineEntry[] {
  const lines = source.toString("latin1").split(/\r?\n/);
  const starts = lineNumbersOf(definitions, source);
  const firsts = starts.map((line, index) => withPreamble(lines, line, starts[index - 1] ?? -1));
  const enclosing: { name: string; last: number }[] = [];

  return definitions.map(({ name, indent }, index) => {
    const line = starts[index] ?? 0;
    let next = index + 1;
    while ((definitions[next]?.indent ?? 0) > indent) next++;
    const last = lastLineOf(lines, line, indent, (firsts[next] ?? lines.length) - 1);
    while ((enclosing.at(-1)?.last ?? line) < line) enclosing.pop();
    const owner = enclosing.at(-1)?.name ?? QUALIFIED.exec(lines[line] ?? "")?.[1];
    enclosing.push({ name, last });
    return {
      name: owner ? `${owner}.${name}` : name,
      startLine: (firsts[index] ?? line) + 1,
      endLine: last + 1,
    };
  });
}
