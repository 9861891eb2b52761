// Text from tasks and models is rewritten from its syntax tree before it is posted. What comes out can open no
// heading, quote, image or HTML, leaves no fence open, and mentions nobody. So it cannot imitate our structure,
// hide a footer or approve a plan.
import { isCodeBlock, isLineBreak, isList, type Node, parseBlocks, parseInline, textOf } from "./tree.js";

const CONTROL_CHARACTERS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;
const MENTION = /(?<![\p{L}\p{N}])(@[\p{L}\p{N}][\p{L}\p{N}_/-]*)/u;
const MARKUP =
  /[\\`]|(?<! )\*|\*(?! )|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?=[a-zA-Z/!?])|~(?=~)|&(?=#?\w{1,32};)|(?<=\])[(:]/gu;
const BLOCK_OPENER = /^(?:#{1,6}(?=\s|$)|>|[-+*](?=\s|$)|[-=][-=\s]*$|~~~)/;

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

export function codeSpan(text: string): string {
  const ticks = "`".repeat(longestBacktickRun(text) + 1);
  const padding = text.includes("`") ? " " : "";
  return `${ticks}${padding}${text.replace(/[\r\n]/g, " ")}${padding}${ticks}`;
}

function escapeText(text: string): string {
  return text
    .replace(/[\r\n]/g, " ")
    .split(MENTION)
    .map((part, index) => (index % 2 ? codeSpan(part) : part.replace(MARKUP, "\\$&")))
    .join("");
}

function writeNode(node: Node, lineBreak: string): string {
  if (isLineBreak(node)) return lineBreak;
  if (node.type === "text") return escapeText(node.text);
  if (node.type === "code_inline") return codeSpan(node.text);
  const inner = node.children.map((child) => writeNode(child, lineBreak)).join("");
  if (node.type === "image") return inner;
  if (node.type !== "link") return `${node.markup}${inner}${node.markup}`;
  // A link shows where it leads.
  return node.detail.endsWith(textOf(node)) ? inner : `${inner} (${escapeText(node.detail)})`;
}

/** Inline nodes as one line of safe Markdown. */
export function writeInline(nodes: Node[], lineBreak = " "): string {
  return nodes
    .map((node) => writeNode(node, lineBreak))
    .join("")
    .trim();
}

function escapeLineStart(line: string): string {
  const text = line.trim();
  return BLOCK_OPENER.test(text) ? `\\${text}` : text.replace(/^(\d{1,9})([.)](?=\s|$))/, "$1\\$2");
}

function writeList(list: Node, indent: string): string {
  const first = Number(list.detail || 1);
  const items = list.children.map((item, index) => {
    const marker = list.type === "ordered_list" ? `${first + index}. ` : "- ";
    const inner = indent + " ".repeat(marker.length);
    const blocks = item.children.map((child) => writeBlock(child, inner)).join("\n");
    return blocks.startsWith(inner) ? indent + marker + blocks.slice(inner.length) : blocks;
  });
  return items.join("\n");
}

function writeBlock(node: Node, indent: string): string {
  if (isList(node)) return writeList(node, indent);
  if (isCodeBlock(node)) {
    // Never indented, so that a long plan can be split across comments at any line.
    const fence = "`".repeat(Math.max(3, longestBacktickRun(node.text) + 1));
    return `${fence}${/^[\w+#-]*/.exec(node.detail.trim())?.[0]}\n${node.text.replace(/\n?$/, "\n")}${fence}`;
  }
  if (node.type === "blockquote") return writeBlocks(node.children, indent);
  if (node.type === "heading")
    return node.children.length ? `${indent}**${escapeText(textOf(node).trim())}**` : "";
  if (node.type !== "paragraph") return "";
  const lines = writeInline(node.children, "\n").split("\n");
  return lines.map((line) => indent + escapeLineStart(line)).join("\n");
}

/** Block nodes as safe Markdown. */
export function writeBlocks(nodes: Node[], indent = ""): string {
  return nodes
    .map((node) => writeBlock(node, indent))
    .filter(Boolean)
    .join("\n\n");
}

/** Untrusted Markdown as one safe line. */
export function safeLine(markdown: string): string {
  const line = markdown.replace(/\s+/g, " ").replace(CONTROL_CHARACTERS, "");
  return escapeLineStart(writeInline(parseInline(line)));
}

/** Untrusted Markdown as safe paragraphs, lists and code. */
export function safeBlocks(markdown: string): string {
  return writeBlocks(parseBlocks(markdown.replace(CONTROL_CHARACTERS, "")));
}
