// Works on the source, because a brief holds Markdown as its author wrote it, and because an HTML comment can span
// any number of the tree's blocks.

const OPENER = new RegExp(
  [
    /^[ \t]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(?<fence>`{3,}(?=[^`\n]*$)|~{3,})/,
    /(?<kept>^ {0,3}>.*|(?<!`)(?<ticks>`+)(?!`)[^`\n]*\k<ticks>(?!`)|\\[\\`~])/,
    /\\?<(?<html>!--|(?:del|s|strike)(?=>| [^<>\n]*>))/,
    /(?<!~)~~(?![\s~])(?:[^~\n]|~(?!~)|\n(?![ \t]*(?:\r?\n|[-*+>] |\d{1,9}[.)] ))){1,5000}(?<!\s)~~(?!~)/,
    // GitHub also strikes with one tilde. `~5` and `~/src` open nothing.
    /(?<!\S)~\p{L}[^~\n]*(?<!\s)~(?![\p{L}\p{N}~/])/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gimu",
);

/** Marks where text was taken out. Markdown has no use for this character. */
const GAP = "\0";
const EMPTIED_LINE =
  /^[ \t]*(?:(?:[-*+]|\d{1,9}[.)]|#{1,6}) +)?(?:\[[ xX]?\] +)?[*_]{0,3}\0[\0 \t*_.\r]*$\n?/gm;

/** Where the first match at or after `from` ends. */
function endOf(pattern: RegExp, text: string, from: number): number | undefined {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

/** Markdown without what its author hid or took back: HTML comments and struck-out text. Code and quotes stay whole. */
export function withoutRetracted(markdown: string): string {
  const neverClosed = new Set<string>();
  const closeHtml = (name: string, from: number): number | undefined => {
    if (neverClosed.has(name)) return undefined;
    const end = endOf(name === "!--" ? /--\\?>/g : new RegExp(`</${name}>`, "gi"), markdown, from);
    if (end === undefined) neverClosed.add(name);
    return end;
  };

  let kept = "";
  let from = 0;
  const openers = new RegExp(OPENER);
  for (let match = openers.exec(markdown); match; match = openers.exec(markdown)) {
    const { fence, html, kept: literal } = match.groups ?? {};
    if (fence) {
      const closer = new RegExp(`^[ \\t]*${fence[0]}{${fence.length},}[ \\t]*$`, "gm");
      openers.lastIndex = endOf(closer, markdown, openers.lastIndex) ?? markdown.length;
    } else if (!literal) {
      const end = html ? closeHtml(html.toLowerCase(), openers.lastIndex) : openers.lastIndex;
      if (end === undefined) continue;
      kept += markdown.slice(from, match.index) + GAP;
      from = openers.lastIndex = end;
    }
  }
  if (from === 0) return markdown;
  return (kept + markdown.slice(from))
    .replace(EMPTIED_LINE, "")
    .replace(/(?<=^| )\0+ /gm, "")
    .replaceAll(GAP, "");
}
