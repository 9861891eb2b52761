import { openFence } from "@joan-agents/core/internal";
import { inlineToMarkdown, ticksFor } from "./inline-to-markdown.js";
import { type AdfNode, attribute, childrenOf, SOURCE_NOTICE } from "./node.js";

const MAX_DEPTH = 30;
const MAX_SPAN = 50;
const INLINE = new Set([
  "text",
  "hardBreak",
  "mention",
  "emoji",
  "date",
  "status",
  "inlineCard",
  "mediaInline",
]);

const isList = (node: AdfNode | undefined): boolean => /List$/.test(String(node?.type));
const oneLine = (markdown: string, gap: string): string => markdown.replace(/\n+/g, gap);

/** A whole number from an attribute, within bounds. */
function count(node: AdfNode, name: string, least: number, most: number): number {
  return Math.min(Math.max(Math.trunc(Number(attribute(node, name) || 1)) || 0, least), most);
}

const indented = (text: string, width: number): string =>
  text.replace(/\n(?=[^\n])/g, `\n${" ".repeat(width)}`);

/** The content of a node, which is either blocks or text. */
function inside(node: AdfNode, depth: number): string {
  const children = childrenOf(node);
  if (children.some(({ type }) => INLINE.has(type))) return inlineToMarkdown(children);
  let markdown = "";
  let last: AdfNode | undefined;
  for (const child of children) {
    const text = block(child, depth + 1);
    if (!text) continue;
    const isTight = node.type === "listItem" && last?.type === "paragraph" && /^(-|1\.) /.test(text);
    markdown += (last ? (isTight ? "\n" : "\n\n") : "") + text;
    last = child;
  }
  return markdown;
}

function list(node: AdfNode, depth: number): string {
  const first = count(node, "order", 0, 1e8);
  const lines = childrenOf(node).map((item, at) => {
    // A task list holds the list below an item as that item's sibling.
    if (isList(item)) return indented(`${at > 0 ? "  " : ""}${block(item, depth + 1)}`, at > 0 ? 2 : 0);
    const marker = node.type === "orderedList" ? `${first + at}. ` : "- ";
    const box = attribute(item, "state") === "DONE" ? "[x] " : "[ ] ";
    const lead = { taskList: box, decisionList: "Decision: " }[node.type] ?? "";
    return (marker + lead + indented(inside(item, depth), marker.length)).trimEnd();
  });
  return lines.join("\n");
}

function table(node: AdfNode, depth: number): string {
  // For each column, the first row that no merged cell above reaches into.
  const freeFrom: number[] = [];
  const rows = childrenOf(node).map((row, at) => {
    const cells: string[] = [];
    for (const cell of childrenOf(row)) {
      while ((freeFrom[cells.length] ?? 0) > at) cells.push("");
      const text = oneLine(inside(cell, depth), "<br>").replaceAll("|", "\\|");
      for (let column = 0; column < count(cell, "colspan", 1, MAX_SPAN); column++) {
        freeFrom[cells.length] = at + count(cell, "rowspan", 1, MAX_SPAN);
        cells.push(column === 0 ? text : "");
      }
    }
    return cells;
  });
  if (freeFrom.length === 0) return "";
  const [header = [], ...body] = rows;
  return [freeFrom.map((_, at) => header[at] ?? ""), freeFrom.map(() => "---"), ...body]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

function code(node: AdfNode, depth: number): string {
  const text = childrenOf(node)
    .map((child) => (typeof child.text === "string" ? child.text : ""))
    .join("")
    .replace(/\r\n?/g, "\n");
  // At the top only: in a quote, it stays quoted code.
  if (depth === 1 && text.startsWith(SOURCE_NOTICE)) {
    const source = text
      .slice(SOURCE_NOTICE.length)
      .replace(/^\s*\n/, "")
      .trimEnd();
    return [source, openFence(source)].filter(Boolean).join("\n");
  }
  const fence = ticksFor(text, 3);
  const language = attribute(node, "language").replace(/[`\s]/g, "");
  return [fence + language, ...(text ? [text.replace(/\n$/, "")] : []), fence].join("\n");
}

function block(node: AdfNode, depth: number): string {
  if (depth > MAX_DEPTH) return "[nested too deeply to read]";
  switch (node.type) {
    case "paragraph":
      return inlineToMarkdown(childrenOf(node));
    case "heading": {
      const text = oneLine(inlineToMarkdown(childrenOf(node)), " ").replace(/(?<= )#+$/, "\\$&");
      return text && `${"#".repeat(count(node, "level", 1, 6))} ${text}`;
    }
    case "rule":
      return "---";
    case "codeBlock":
      return code(node, depth);
    case "blockquote":
      return inside(node, depth)
        .split("\n")
        .map((line) => (line ? `> ${line}` : ">"))
        .join("\n");
    case "bulletList":
    case "orderedList":
    case "taskList":
    case "decisionList":
      return list(node, depth);
    case "table":
      return table(node, depth);
    case "expand":
    case "nestedExpand": {
      const title = { type: "text", text: attribute(node, "title"), marks: [{ type: "strong" }] };
      return [inlineToMarkdown([title]), inside(node, depth)].filter(Boolean).join("\n\n");
    }
    default:
      // A panel or a layout gives its content, and not a quote, which would read as someone else's words.
      return childrenOf(node).length > 0 ? inside(node, depth) : inlineToMarkdown([node]);
  }
}

/**
 * Rich text in Atlassian Document Format as Markdown. Struck text stays struck, a date becomes `2026-03-01`, a mention
 * `@Name`, and an upload an image at `attachment:ID`. Colours and layout are left out.
 */
export function adfToMarkdown(document: AdfNode): string {
  return inside(document, 0);
}
