import type { Passage } from "../types.js";
import type { Definition } from "./definitions.js";
import { outlineOf } from "./outline.js";

const MAX_PASSAGES = 3;
/** A definition up to this long is shown whole. */
const MAX_DEFINITION_LINES = 120;
/** A file up to this long is shown whole. Of a longer definition, this many lines are shown. */
const MAX_LINES = 60;
/** A definition that the task does not name must score this share of the file's best. */
const MIN_SHARE = 0.7;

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

  const outline = outlineOf(definitions, source);
  const scoreOf = (index: number): number => scores[index + 1] ?? 0;
  const named = symbols.map((symbol) => outline.findIndex(({ name }) => name === symbol));
  const byScore = [...outline.keys()].sort((a, b) => scoreOf(b) - scoreOf(a));
  const strong = byScore.filter(
    (index, place) => place === 0 || scoreOf(index) > scoreOf(byScore[0] ?? 0) * MIN_SHARE,
  );
  const candidates = [...named.slice(0, MAX_PASSAGES - 1), ...strong].flatMap(
    (index) => outline[index] ?? [],
  );

  const chosen: Passage[] = [];
  const wholeFile = { name: undefined, startLine: 1, endLine: lines.length };
  for (const { name, startLine, endLine } of candidates.length > 0 ? candidates : [wholeFile]) {
    const isWhole = name !== undefined && endLine - startLine < MAX_DEFINITION_LINES;
    const from = startLine - 1 + (isWhole ? 0 : bestWindow(lines.slice(startLine - 1, endLine), words));
    const to = isWhole ? endLine : Math.min(endLine, from + MAX_LINES);
    const overlaps = chosen.some((other) => from < other.endLine && to >= other.startLine);
    if (!overlaps) chosen.push(passage(from, to, name));
    if (chosen.length === MAX_PASSAGES) break;
  }
  return chosen;
}

/** Where to start in a text that is too long to show: the stretch that holds the most distinctive words. */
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
