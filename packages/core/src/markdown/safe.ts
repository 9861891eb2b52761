// Text from tasks and models is rewritten from its syntax tree before it is posted. What comes out can open no
// heading, quote, image or HTML, leaves no fence open, and mentions nobody. So it cannot imitate our structure,
// hide a footer or approve a plan.
import { maskSecrets } from "../secrets.js";
import {
  isBareLink,
  isCodeBlock,
  isLineBreak,
  isList,
  type Node,
  parseBlocks,
  parseInline,
  splitLines,
  textOf,
} from "./tree.js";

const CONTROL_CHARACTERS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;
// On Linear, the address of a profile is a mention.
const MENTION =
  /((?<![\p{L}\p{N}])@[\p{L}\p{N}][\p{L}\p{N}_/@-]*|https?:\/\/linear\.app\/[\w-]+\/profiles\/[\w.%-]*\w)/iu;
const MARKUP =
  /[\\`]|(?<! )\*|\*(?! )|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?=[a-zA-Z/!?])|~(?=~)|&(?=#?\w{1,32};)|(?<=\])[(:]/gu;
// GitLab runs a line that starts with `/` as a quick action.
const BLOCK_OPENER = /^(?:\/|#{1,6}(?=\s|$)|>|[-+*](?=\s|$)|[-=][-=\s]*$|~~~)/;

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

export function codeSpan(text: string): string {
  const ticks = "`".repeat(longestBacktickRun(text) + 1);
  const padding = text.includes("`") ? " " : "";
  return `${ticks}${padding}${text.replace(/[\r\n]/g, " ")}${padding}${ticks}`;
}

/** Untrusted text in a fenced block that it cannot close, without secrets or characters that only a model can see. */
export function dataBlock(text: string): string {
  const visible = maskSecrets(text.replace(CONTROL_CHARACTERS, "").replace(/[\u{E0000}-\u{E007F}]/gu, ""));
  const fence = "`".repeat(Math.max(3, longestBacktickRun(visible) + 1));
  return `${fence}data\n${visible.trimEnd()}\n${fence}`;
}

/** Keeps the fence around any code short enough to be closed and opened again where a comment is cut. */
const withShortRuns = (code: string): string => code.replace(/`{31,}/g, "`".repeat(30));

interface Piece {
  kind: "text" | "code" | "markup";
  text: string;
}

/** Neighbours of one kind are joined before they are escaped: apart, `<` and `img` both look harmless. */
function joinAlike(pieces: Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const { kind, text } of pieces) {
    const last = joined.at(-1);
    if (last?.kind === kind) last.text += text;
    else if (text) joined.push({ kind, text });
  }
  return joined;
}

function addPieces(pieces: Piece[], node: Node, lineBreak: string): void {
  const add = (kind: Piece["kind"], text: string): void => {
    const visible = text.replace(/[\r\n]/g, " ").replace(CONTROL_CHARACTERS, "");
    if (visible) pieces.push({ kind, text: visible });
  };
  if (isLineBreak(node)) pieces.push({ kind: "markup", text: lineBreak });
  else add(node.type === "code_inline" ? "code" : "text", node.text);

  const emphasis = ["em", "strong", "s"].includes(node.type) && textOf(node).trim() ? node.markup : "";
  add("markup", emphasis);
  for (const child of node.children) addPieces(pieces, child, lineBreak);
  add("markup", emphasis);
  // A link shows where it leads, and an image where it is.
  const hasAddress = node.type === "image" || (node.type === "link" && !isBareLink(node));
  if (hasAddress && node.detail) add("text", ` (${node.detail}${node.title && ` "${node.title}"`})`);
}

function withMentionsAsCode(piece: Piece): Piece[] {
  if (piece.kind !== "text") return [piece];
  return piece.text.split(MENTION).map((text, index) => ({ kind: index % 2 ? "code" : "text", text }));
}

function writePiece({ kind, text }: Piece): string {
  if (kind === "code") return codeSpan(withShortRuns(text));
  return kind === "text" ? text.replace(MARKUP, "\\$&") : text;
}

/** Inline nodes as one line of safe Markdown. */
export function writeInline(nodes: Node[], lineBreak = " "): string {
  const pieces: Piece[] = [];
  for (const node of nodes) addPieces(pieces, node, lineBreak);
  return joinAlike(joinAlike(pieces).flatMap(withMentionsAsCode)).map(writePiece).join("").trim();
}

/** Keeps a line from opening a block. */
export function escapeLineStart(line: string): string {
  const text = line.trim();
  return BLOCK_OPENER.test(text) ? `\\${text}` : text.replace(/^(\d{1,9})([.)](?=\s|$))/, "$1\\$2");
}

function writeList(list: Node, indent: string): string {
  const items = list.children.map((item) => {
    const marker = list.type === "ordered_list" ? `${item.detail}. ` : "- ";
    // Markdown reads a bare "500." as an empty list item, but it is a number and a full stop.
    if (item.children.length === 0 && item.detail) return `${indent}${item.detail}\\${item.markup}`;
    const inner = indent + " ".repeat(marker.length);
    const blocks = item.children
      .map((child) => writeBlock(child, inner))
      .filter(Boolean)
      .join("\n");
    return blocks.startsWith(inner) ? indent + marker + blocks.slice(inner.length) : blocks;
  });
  return items.filter(Boolean).join("\n");
}

/** A heading is written in bold, which emphasis inside it would end. Struck-out text stays struck out. */
function withoutEmphasis(node: Node): Node {
  return {
    ...node,
    markup: node.type === "s" ? node.markup : "",
    children: node.children.map(withoutEmphasis),
  };
}

function writeBlock(node: Node, indent: string): string {
  if (isList(node)) return writeList(node, indent);
  if (isCodeBlock(node)) {
    // Never indented, so that a long plan can be split across comments at any line.
    const code = withShortRuns(node.text).replace(/\n?$/, "\n");
    const fence = "`".repeat(Math.max(3, longestBacktickRun(code) + 1));
    return `${fence}${/^[\w+#-]{0,30}/.exec(node.detail.trim())?.[0]}\n${code}${fence}`;
  }
  if (node.type === "blockquote") return writeBlocks(node.children, indent);
  if (node.type === "heading") {
    const words = writeInline(node.children.map(withoutEmphasis));
    return words && `${indent}**${words}**`;
  }
  if (node.type !== "paragraph") return "";
  // An item with nothing in it would be a lone `-`, which makes the line above a heading.
  const lines = writeInline(node.children, "\n").split("\n").map(escapeLineStart).filter(Boolean);
  return lines.map((line) => indent + line).join("\n");
}

/** Block nodes as safe Markdown. */
export function writeBlocks(nodes: Node[], indent = ""): string {
  return nodes
    .map((node) => writeBlock(node, indent))
    .filter(Boolean)
    .join("\n\n");
}

/** Untrusted Markdown as one safe line, with secrets masked. */
export function safeLine(markdown: string): string {
  const line = markdown.replace(/\s+/g, " ").replace(CONTROL_CHARACTERS, "");
  return escapeLineStart(writeInline(parseInline(maskSecrets(line))));
}

/** A title is plain text, so the stars and underscores in it, as in `__init__.py`, must not be read as emphasis. */
export function safeTitle(title: string): string {
  return safeLine(maskSecrets(title).replace(/(`[^`]*`)|[*_]/g, (mark, code) => code ?? `\\${mark}`));
}

/** Untrusted Markdown as safe paragraphs, lists and code, with secrets masked. */
export function safeBlocks(markdown: string): string {
  return writeBlocks(parseBlocks(maskSecrets(markdown.replace(CONTROL_CHARACTERS, ""))));
}

const quoted = (markdown: string): string => markdown.replace(/^/gm, "> ").replace(/^> $/gm, ">");

/** Block nodes as safe Markdown, in which quotes are still quotes. */
export function writeWithQuotes(nodes: Node[]): string {
  const blocks = nodes.map((node) =>
    node.type === "blockquote" ? quoted(writeWithQuotes(node.children)) : writeBlock(node, ""),
  );
  return blocks.filter(Boolean).join("\n\n");
}

/** A person's comment as a safe quote. What it quotes itself stays marked as a quote, and its numbers stay as written. */
export function safeQuote(markdown: string): string {
  const text = maskSecrets(markdown.replace(CONTROL_CHARACTERS, ""));
  const lines = splitLines(text);
  const blocks = parseBlocks(text).flatMap((node) => {
    const { type, detail, children, lines: range } = node;
    const breaksList = (item: Node, index: number): boolean =>
      Number(item.detail) !== Number(detail || 1) + index || !textOf(item);
    if (type !== "ordered_list" || !children.some(breaksList)) return node;
    // As a list, the answers "1." and "3." would be shown as 1 and 2, and "1. -" would lose its dash.
    return parseBlocks(
      lines
        .slice(...range)
        .join("")
        .replace(/^(\d+)(?=[.)])/gm, "$1\\"),
    );
  });
  return quoted(writeWithQuotes(blocks));
}
