/** Code, links and escapes, which are kept whole. */
const ATOM = /(`[^`]*`|\[[^[\]]*\]\([^()]*\)|https?:\/\/[^\s<>()]*[^\s<>().,]|\\.)/;

function rewriteAtom(atom: string) {
  if (atom.startsWith("http")) return `[${atom}](<${atom}>)`;
  return atom.startsWith("[") ? atom.replace(/\]\(<?([^()<>]*)>?\)$/, "](<$1>)") : atom;
}

const rewriteText = (text: string) =>
  text.replace(/(^|\s)_([^_]+)_(?!\w)/g, "$1*$2*").replace(/[[\]_]/g, "\\$&");

function rewriteLine(line: string) {
  const marker = /^[\s>]*(?:[-*+] (?:\[[ xX]\] )?)?/.exec(line)?.[0] ?? "";
  const parts = line.slice(marker.length).split(ATOM);
  const rest = parts.map((part, index) => (index % 2 ? rewriteAtom(part) : rewriteText(part))).join("");
  return (marker.replace(/[-+] /, "* ").replace("[x]", "[X]") + rest).trimEnd();
}

/** Markdown as Linear gives it back, after a trip through its rich-text tree. */
export function rewrite(markdown: string) {
  let fenced = false;
  return markdown
    .replace(/<!--.*?-->/gs, "")
    .split(/\r?\n/)
    .map((line) => {
      if (line.trimStart().startsWith("```")) fenced = !fenced;
      return fenced ? line : rewriteLine(line);
    })
    .join("\n")
    .trim();
}
