import { openFence } from "./tree.js";

// Room to close a code fence that a cut leaves open.
const FENCE_ALLOWANCE = 40;

/** Where to cut: before an unindented line if one is near, else at any line, word or character. */
function cutPoint(text: string, max: number): number {
  const head = text.slice(0, max);
  const beforeBlock = [...head.matchAll(/\n(?=\S)/g)].at(-1)?.index ?? -1;
  const places = [beforeBlock, head.lastIndexOf("\n"), head.lastIndexOf(" ")];
  const splitsSurrogatePair = /[\ud800-\udbff]$/.test(head);
  return places.find((place) => place > max / 2) ?? (splitsSurrogatePair ? max - 1 : max);
}

function cut(markdown: string, max: number): [head: string, rest: string] {
  const at = cutPoint(markdown, max - FENCE_ALLOWANCE);
  const head = markdown.slice(0, at).trimEnd();
  const rest = markdown.slice(at).replace(/^\n+/, "");
  const fence = openFence(head);
  if (!fence) return [head, rest];
  if (fence.length < FENCE_ALLOWANCE) return [`${head}\n${fence}`, `${fence}\n${rest}`];
  return cut(markdown.replace(/`{30,}/g, "```"), max);
}

/** Splits Markdown into pieces of at most `max` characters, each of which stands alone. No word is lost. */
export function splitToFit(markdown: string, max: number): string[] {
  const pieces: string[] = [];
  let rest = markdown;
  while (rest.length > max) {
    const [head, tail] = cut(rest, max);
    pieces.push(head);
    rest = tail;
  }
  return [...pieces, rest];
}

/** Shortens Markdown to at most `max` characters, and says so with `note`. */
export function shortenToFit(markdown: string, max: number, note: string): string {
  if (markdown.length <= max) return markdown;
  const ending = `\n\n${note}`;
  return cut(markdown, max - ending.length)[0] + ending;
}
