import { escapeLineStart } from "./safe.js";
import { openFence, parseBlocks, textOf } from "./tree.js";

// Room to close the code that a cut leaves open.
const FENCE_ALLOWANCE = 40;
const SPACES_TRIED = 30;

const wordsOf = (markdown: string): string => parseBlocks(markdown).map(textOf).join("").replace(/\s+/g, "");

/** Where to cut a line that runs past `max`: at a space that is not inside code or emphasis, if one is near. */
function cutInLine(text: string, max: number, least: number): number {
  const start = text.lastIndexOf("\n", max - 1) + 1;
  const line = text.slice(start, 2 * max).split("\n", 1)[0] ?? "";
  const words = wordsOf(line.trimStart());
  const placesOf = (pattern: RegExp): number[] =>
    [...text.slice(0, max).matchAll(pattern)]
      .map(({ index }) => index)
      .filter((at) => at > Math.max(start, least));
  const spaces = placesOf(/(?<=\S) /g).slice(-SPACES_TRIED);
  const isClean = (at: number): boolean => words.startsWith(wordsOf(text.slice(start, at).trimStart()));
  // Not after an escape, and within neither a run of backticks nor a surrogate pair.
  const anywhere = (): number => placesOf(/(?<![\\`\ud800-\udbff])[^`@]/g).at(-1) ?? max;
  return spaces.findLast(isClean) ?? spaces.at(-1) ?? anywhere();
}

/** The backticks of a code span that the last line leaves open. */
function openSpan(markdown: string): string | undefined {
  const line = markdown.slice(markdown.lastIndexOf("\n") + 1);
  const escapesAndSpans = line.matchAll(/\\.|(?<ticks>`+)(?!`)(?:.*?(?<!`)\k<ticks>(?!`)|(?<open>.*))/gs);
  return [...escapesAndSpans].find(({ groups }) => groups?.open !== undefined)?.groups?.ticks;
}

/** Where to cut, past `least`: before an unindented line if one is near, else at any line, else within one. */
function cutPoint(text: string, max: number, least: number): number {
  const head = text.slice(0, max);
  const beforeBlock = [...head.matchAll(/\n(?=\S)/g)].at(-1)?.index ?? -1;
  if (beforeBlock > max / 2) return beforeBlock;
  return head.lastIndexOf("\n") > least ? head.lastIndexOf("\n") : cutInLine(text, max, least);
}

function cut(markdown: string, max: number, least: number): [head: string, rest: string] {
  const at = cutPoint(markdown, max - FENCE_ALLOWANCE, least);
  const head = markdown.slice(0, at).trimEnd();
  const rest = markdown.slice(at).replace(/^\n+/, "");
  const isLineEnd = markdown[at] === "\n";
  // Half a line is left out: half a code span can look like the start of a fence.
  const fence = openFence(isLineEnd ? head : markdown.slice(0, markdown.lastIndexOf("\n", at) + 1));
  if (fence) return [`${head}\n${fence}`, fence.length < least ? `${fence}\n${rest}` : rest];
  if (isLineEnd) return [head, rest];
  const ticks = openSpan(head);
  if (ticks && ticks.length < least) return [`${head} ${ticks}`, `${ticks} ${rest}`];
  // The second half of a line now starts one, where `#` or `>` would mean something.
  return [head, rest.replace(/^[^\n]*/, escapeLineStart)];
}

/** Splits safe Markdown into pieces of at most `max` characters, each of which stands alone. No word is lost. */
export function splitToFit(markdown: string, max: number): string[] {
  const pieces: string[] = [];
  let rest = markdown;
  while (rest.length > max) {
    // However short that leaves a piece, a line that fits in the next stays whole: it may be a sub-task.
    const [head, tail] = cut(rest, max, FENCE_ALLOWANCE);
    pieces.push(head);
    rest = tail;
  }
  return [...pieces, rest];
}

/** Shortens Markdown to at most `max` characters, and says so with `note`. */
export function shortenToFit(markdown: string, max: number, note: string): string {
  if (markdown.length <= max) return markdown;
  const ending = `\n\n${note}`;
  return cut(markdown, max - ending.length, max / 2)[0] + ending;
}
