// Jira's wiki markup as Markdown. Redmine's Textile shares its headings, lists and emphasis.
// jira2md 3 cannot replace this: it rewrites the inside of code blocks, and turns `a_b_c` into `a*b*c`.

const SURELY_WIKI = /^h[1-6]\. |\{(?:code|noformat|quote|panel|color)[:}]|^\|\|/m;
const SURELY_MARKDOWN = /(?:^|\n)(?:```|[-*] \[[ x]\] )|\*\*\w[^*\n]*\*\*|\]\(http|(?:^|\n\n)#{2,6} /;
const CODE_TAG = /(\{(?:code|noformat)(?::[^{}\n]*)?\}|<pre>(?:<code[^<>\n]*>)?|(?:<\/code>)?<\/pre>)/;
const VERBATIM =
  /(\{\{[^{}\n]+\}\}|`[^`\n]+`|\[[^[\]\n]+\]|![^\s!|]+\.\w{2,4}(?:\|[^!\n]*)?!|"[^"\n]+":https?:\S*[\w/]|https?:\/\/\S+)/;

/** Emphasis starts and ends at the edge of a word, so `a*b*c` and `well-kept-lawn` have none. */
const between = (mark: string): RegExp =>
  new RegExp(
    `(?<=^|[\\s(_])[${mark}]([^\\s${mark}](?:[^${mark}]*[^\\s${mark}])?)[${mark}](?=$|[\\s).,:;!?_])`,
    "g",
  );
const [BOLD, STRUCK] = [between("*"), between("-")];

function convertVerbatim(text: string): string {
  return text
    .replace(/^\{\{(.*)\}\}$/, "`$1`")
    .replace(/^\[~(?:accountid:)?(.*)\]$/, "`@$1`")
    .replace(/^\[((?:https?|mailto):[^|]*)\]$/, "<$1>")
    .replace(/^\[([^|]*)\|((?:https?|mailto):[^|]*)(?:\|[^|]*)?\]$/, "[$1]($2)")
    .replace(/^"([^"]*)":(http.*)$/, "[$1]($2)")
    .replace(/^!([^|]*)(?:\|.*)?!$/, "![]($1)");
}

function convertInline(line: string): string {
  const kept: string[] = [];
  // Code and links are replaced by placeholders, so that emphasis can span them without changing them.
  return line
    .split(VERBATIM)
    .map((piece, at) => (at % 2 === 1 ? `\0${kept.push(convertVerbatim(piece)) - 1}\0` : piece))
    .join("")
    .replace(/\{color(?::[^{}]*)?\}/g, "")
    .replace(/\{([*_])\}/g, "$1")
    .replace(BOLD, "**$1**")
    .replace(STRUCK, "~~$1~~")
    .replace(/\0(\d+)\0/g, (whole, at: string) => kept[Number(at)] ?? whole);
}

function convertProse(text: string): string {
  /** The number of the current item at each depth of a list, or 0 for a bullet. */
  let counts: number[] = [];
  let [isQuoted, isInTable] = [false, false];

  function convertLine(line: string): string {
    const [, marks, item = ""] = /^\s*([*#]+|-)[ \t]+(.*)$/.exec(line) ?? [];
    const wasInTable = isInTable;
    isInTable = /^\|.*\|$/.test(line.trim());
    if (marks) {
      const outer = counts.slice(0, marks.length - 1);
      const count = marks.endsWith("#") ? (counts[outer.length] ?? 0) + 1 : 0;
      counts = [...outer, count];
      const indent = outer.map((number) => " ".repeat(number ? `${number}. `.length : 2)).join("");
      return `${indent}${count ? `${count}.` : "-"} ${convertInline(item)}`;
    }
    if (line.trim()) counts = [];
    if (isInTable) {
      const cells = convertInline(line.trim())
        .split(/\|\|?(?:_\. )?/)
        .slice(1, -1);
      const row = `| ${cells.map((cell) => cell.trim()).join(" | ")} |`;
      return wasInTable ? row : `\n${row}\n|${" --- |".repeat(cells.length)}`;
    }
    return convertInline(line)
      .replace(/^\s*h([1-6])\.\s+/, (_, level: string) => `${"#".repeat(Number(level))} `)
      .replace(/^bq\. /, "> ")
      .replace(/^-{4,}$/, "\n---");
  }

  return text
    .replace(/\{panel(?::([^{}\n]*))?\}/g, (_, options = "") => {
      const title = /title=([^|]+)/.exec(options)?.[1];
      return title ? `\nh3. ${title}\n` : "\n";
    })
    .replace(/\n?\{quote\}\n?/g, "\n{quote}\n")
    .split("\n")
    .map((line) => {
      if (line !== "{quote}") return (isQuoted ? "> " : "") + convertLine(line);
      isQuoted = !isQuoted;
      return "";
    })
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

/** Text that is Markdown already, as people often paste it, is returned as it is. */
export function wikiToMarkdown(markup: string): string {
  const text = markup.replace(/\r\n?/g, "\n");
  if (!SURELY_WIKI.test(text) && SURELY_MARKDOWN.test(text)) return markup;
  // The pieces go: prose, opening tag, code, closing tag, and then prose again.
  const pieces = text.split(CODE_TAG);
  const blocks = pieces.map((piece, at) => {
    if (at % 2 === 1) return "";
    if (at % 4 === 0) return convertProse(piece);
    const language = /(?:code:(?:language=)?|class=")([\w+#]+)[|}"]/.exec(pieces[at - 1] ?? "")?.[1] ?? "";
    const fence = piece.includes("```") ? "~~~~" : "```";
    return `${fence}${language}\n${piece.replace(/^\n|\n$/g, "")}\n${fence}`;
  });
  return blocks.filter(Boolean).join("\n\n");
}
