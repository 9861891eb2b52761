import type { Passage } from "../types.js";
import { type Definition, qualifiedName } from "./definitions.js";

const MAX_PASSAGES = 3;
const MAX_LINES = 60;
const MAX_PREAMBLE_LINES = 15;
/** A section that the task does not name must score this share of the file's best. */
const MIN_SHARE = 0.5;
/** Comments, decorators and attributes, which belong to the definition below them. */
const PREAMBLE = /^\s*(?:\/\/|\/?\*|#|@)/;

interface Match {
  definitions: readonly Definition[];
  /** By section: the text before any definition, then each definition. */
  scores: Float64Array;
  /** The definitions that the task names. They come first. */
  symbols: readonly string[];
  /** The task's words that the file holds, the most distinctive first. */
  words: readonly string[];
}

/** The parts of a file that best match a task, best first. `text` is `source` with its lines kept and secrets masked. */
export function choosePassages(
  source: Buffer,
  text: string,
  { definitions, scores, symbols, words }: Match,
): Passage[] {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const passage = (from: number, to: number, name?: string): Passage => ({
    name,
    startLine: from + 1,
    endLine: to,
    totalLines: lines.length,
    text: lines.slice(from, to).join("\n"),
  });
  if (lines.length <= MAX_LINES) return [passage(0, lines.length)];

  const starts = [0, ...firstLinesOf(definitions, source, lines), lines.length];
  const nameOf = (section: number): string | undefined => qualifiedName(definitions, section - 1, source);
  const named = symbols.flatMap((symbol) => {
    const at = definitions.findIndex(
      ({ name }, index) => symbol.endsWith(name) && nameOf(index + 1) === symbol,
    );
    return at < 0 ? [] : at + 1;
  });
  // Where there are definitions, the text before them is imports and a licence.
  const others = [...scores.keys()].slice(definitions.length > 0 ? 1 : 0);
  others.sort((a, b) => (scores[b] as number) - (scores[a] as number));
  const threshold = (scores[others[0] ?? 0] ?? 0) * MIN_SHARE;
  const strong = others.filter((section, place) => place === 0 || (scores[section] as number) > threshold);

  return [...new Set([...named.slice(0, MAX_PASSAGES - 1), ...strong])]
    .slice(0, MAX_PASSAGES)
    .map((section) => {
      const [start = 0, end = lines.length] = starts.slice(section);
      const from = start + bestWindow(lines.slice(start, end), words);
      let to = Math.min(end, from + MAX_LINES);
      while (to > from + 1 && lines[to - 1]?.trim() === "") to--;
      return passage(from, to, nameOf(section));
    });
}

/** The line, from 0, at which each definition starts with its comment. */
function firstLinesOf(
  definitions: readonly Definition[],
  source: Buffer,
  lines: readonly string[],
): number[] {
  let [line, offset] = [0, 0];
  return definitions.map((definition) => {
    const previous = line;
    for (; offset < definition.offset; offset++) if (source[offset] === 0x0a) line++;
    let first = line;
    while (first > Math.max(previous, line - MAX_PREAMBLE_LINES) && PREAMBLE.test(lines[first - 1] ?? ""))
      first--;
    return first;
  });
}

/** Where to start in a section that is too long to show: the stretch that holds the most distinctive words. */
function bestWindow(lines: readonly string[], words: readonly string[]): number {
  const distinctive = words.slice(0, 20).map((word) => word.toLowerCase());
  let best = { from: 0, score: 0 };
  for (let from = 0; from === 0 || from + MAX_LINES / 2 < lines.length; from += MAX_LINES / 2) {
    const text = lines
      .slice(from, from + MAX_LINES)
      .join("\n")
      .toLowerCase();
    const score = distinctive.reduce(
      (sum, word, place) => sum + (text.includes(word) ? 1 / (place + 2) : 0),
      0,
    );
    if (score > best.score) best = { from, score };
  }
  return best.from;
}
