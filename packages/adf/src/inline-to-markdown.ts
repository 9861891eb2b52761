import { parseInline, textOf } from "@joan-agents/core/markdown";
import { type AdfNode, attribute, childrenOf, markOf } from "./node.js";

/** Text in one style. Jira's editor splits text freely, so neighbours of one style are joined before they are escaped. */
interface Run {
  text: string;
  /** `markup` is Markdown already. */
  kind: "text" | "code" | "markup";
  /** By `STYLES`: the delimiter, or a link's target. Empty where the style is off. */
  styles: string[];
}

/** Outermost first. */
const STYLES = ["strike", "link", "strong", "em"] as const;
const DELIMITERS = { strike: "~~", strong: "**", em: "*" };
const ADDRESS = /^[a-z][a-z0-9+.-]{1,31}:[^\s<>\p{Cc}]*$/iu;

// Only what could be read as markup, since people and models read the result.
const MARKUP =
  /[\\`*]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^~|~(?![\s\d/])|(?<=~)~|\](?=\()|<(?=[^\s<>:@]{1,200}[:@])|&(?=#?\w{1,32};)/gu;
const BLOCK_OPENER = /^(?=#{1,6}(?:\s|$)|>|[-+](?:\s|$)|=+$|-[-\s]*$)|(?<=^\d{1,9})(?=[.)](?:\s|$))/;

function escapeText(text: string, inLink: boolean, nearStrike = false): string {
  // Struck text is found in the source, where even an escaped tilde, backtick or backslash could hide it.
  const entity = (mark: string): string => `&#${mark.charCodeAt(0)};`;
  const escaped = nearStrike
    ? text
        .replace(MARKUP, (mark) => ("~`\\".includes(mark) ? entity(mark) : `\\${mark}`))
        .replace(/~/g, entity)
    : text.replace(MARKUP, "\\$&");
  return inLink ? escaped.replace(/\[|\](?!\()/g, "\\$&") : escaped;
}

function targetOf(address: string): string {
  const escaped = address.replace(/[\r\n]/g, "").replace(/[\\<>]|&(?=#?\w{1,32};)/g, "\\$&");
  return /[\s()\p{Cc}]/u.test(escaped) ? `<${escaped}>` : escaped;
}

/** The shortest run of backticks that the code does not hold, of at least `least`. */
export function ticksFor(code: string, least: number): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

function codeSpan(code: string): string {
  const ticks = ticksFor(code, 1);
  const space = code.trim() && /^[` ]|[` ]$/.test(code) ? " " : "";
  return ticks + space + code.replace(/[\r\n]/g, " ") + space + ticks;
}

/** Jira stores a day as its midnight in UTC. */
function dayOf(timestamp: string): string {
  const date = new Date(Number(timestamp || Number.NaN));
  return Number.isNaN(date.getTime()) ? timestamp : date.toISOString().slice(0, 10);
}

function contentOf(node: AdfNode): Pick<Run, "text" | "kind"> {
  const label = attribute(node, "text");
  const url = attribute(node, "url");
  const plain = (text: string): Pick<Run, "text" | "kind"> => ({ text, kind: "text" });
  switch (node.type) {
    case "text": {
      const text = typeof node.text === "string" ? node.text : "";
      if (markOf(node, "code")) return { text, kind: "code" };
      return plain(attribute(markOf(node, "subsup"), "type") === "sup" ? `^${text}` : text);
    }
    case "hardBreak":
      return plain("\n");
    case "mention":
      return plain(`@${label.replace(/^@/, "") || attribute(node, "id")}`);
    case "emoji":
      return plain(label || attribute(node, "shortName"));
    case "date":
      return plain(dayOf(attribute(node, "timestamp")));
    case "status":
      return plain(`[${label}]`);
    case "placeholder":
      return plain("");
    case "media":
    case "mediaInline": {
      const alt = escapeText(attribute(node, "alt").replace(/\s+/g, " "), true);
      return { text: `![${alt}](${targetOf(url || `attachment:${attribute(node, "id")}`)})`, kind: "markup" };
    }
    default:
      if (ADDRESS.test(url)) return { text: `<${url}>`, kind: "markup" };
      return plain(
        label ||
          url ||
          childrenOf(node)
            .map(({ text }) => (typeof text === "string" ? text : ""))
            .join(""),
      );
  }
}

function runsOf(nodes: AdfNode[]): Run[] {
  const runs = nodes.map((node): Run => {
    const styles = STYLES.map((style) => {
      const mark = markOf(node, style);
      return style === "link" ? attribute(mark, "href") : mark ? DELIMITERS[style] : "";
    });
    return { ...contentOf(node), styles };
  });
  const joined: Run[] = [];
  runs.forEach((run, at) => {
    const last = joined.at(-1);
    // A line break has no marks, and must not interrupt a style that goes on after it.
    if (nodes[at]?.type === "hardBreak") {
      run.styles = run.styles.map(
        (_, n) => (last?.styles[n] === runs[at + 1]?.styles[n] && last?.styles[n]) || "",
      );
    }
    if (last?.kind === run.kind && last.styles.join() === run.styles.join()) last.text += run.text;
    else if (run.text) joined.push(run);
  });
  return joined;
}

function writeRuns(
  runs: Run[],
  level: number,
  spelling: { withEmphasis: boolean; hasStrike: boolean },
): string {
  const style = STYLES[level];
  if (!style) {
    const write = ({ kind, text, styles: [, link] }: Run): string =>
      kind === "text"
        ? escapeText(text, Boolean(link), spelling.hasStrike)
        : kind === "code"
          ? codeSpan(text)
          : text;
    return runs.map(write).join("");
  }
  const groups: Run[][] = [];
  for (const run of runs) {
    const group = groups.at(-1);
    if (group && group[0]?.styles[level] === run.styles[level]) group.push(run);
    else groups.push([run]);
  }
  const parts = groups.map((group) => {
    const value = group[0]?.styles[level];
    const inner = writeRuns(group, level + 1, spelling);
    if (!value || (!spelling.withEmphasis && (style === "strong" || style === "em"))) return inner;
    if (style === "link") {
      const isBare = group.length === 1 && group[0]?.text === value && ADDRESS.test(value);
      return isBare ? `<${value}>` : `[${inner.replaceAll("\n", " ")}](${targetOf(value)})`;
    }
    // A style cannot span a blank line, or start or end in white space.
    return inner
      .split(/(\n[ \t]*\n)/)
      .map((part) => (part.trim() ? part.replace(part.trim(), (text) => value + text + value) : part))
      .join("");
  });
  // A link after `!` would be an image.
  return parts
    .map((part, at) => (parts[at + 1]?.startsWith("[") ? part.replace(/!$/, "\\!") : part))
    .join("");
}

const starsIn = (text: string): number => text.split("*").length;

/** The Markdown of a paragraph's content, in which no line opens a block. */
export function inlineToMarkdown(nodes: AdfNode[]): string {
  const runs = runsOf(nodes);
  const hasStrike = runs.some(({ styles: [struck] }) => struck);
  const [styled = "", plain = ""] = [true, false].map((withEmphasis) =>
    writeRuns(runs, 0, { withEmphasis, hasStrike }),
  );
  // Markdown cannot emphasise everywhere, as between a letter and a bracket. Stars must not be left as text.
  const read = (markdown: string): string => parseInline(markdown).map(textOf).join("");
  const keepsEmphasis = styled === plain || starsIn(read(styled)) === starsIn(read(plain));
  return (keepsEmphasis ? styled : plain)
    .split(/\r\n?|\n/)
    .map((line) => line.trim().replace(BLOCK_OPENER, "\\"))
    .join("\n")
    .trim();
}
