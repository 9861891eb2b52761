// A fingerprint records what the agents read or posted, so that a later change is noticed without comparing clocks.
import { createHash } from "node:crypto";
import { isBareLink, isCodeBlock, isLineBreak, type Node, openFence, parseBlocks } from "../markdown/tree.js";

/** A short hash of some values, in hexadecimal. */
export function digest(...values: readonly (string | undefined)[]): string {
  return createHash("sha256").update(JSON.stringify(values)).digest("hex").slice(0, 16);
}

/** A hash for a footer. It is in base 36, so that a visible footer can keep a short prefix of it. */
export function fingerprint(...values: readonly string[]): string {
  const hash = createHash("sha256").update(JSON.stringify(values)).digest("hex");
  return BigInt(`0x${hash}`).toString(36).slice(-16);
}

const SIGNATURE_PARAMETER = /^(?:(?:signature|sig|jwt|expires)|x-(?:amz|goog)-[a-z-]+)=/i;

/** Trackers sign the addresses of uploads anew on each read. The rest of a query is content. */
function withoutSignature(url: string): string {
  const [address = "", query = ""] = url.split(/\?(.*)/s);
  const parameters = query.split("&").filter((parameter) => !SIGNATURE_PARAMETER.test(parameter));
  return `${address}?${parameters.join("&")}`;
}

const STYLES = new Set(["em", "strong", "s"]);
const TABLE_RULE = /^(?=.*\|)[|:\s-]+$/;

/** Trackers nest bold, italics and links in their own order, so each word gets its styles, sorted. */
function inlineContent(nodes: Node[]): string {
  let content = "";
  let current = "";
  function add(text: string, styles: string[]): void {
    const wanted = [...new Set(styles)].sort().join();
    if (wanted !== current && text.trim()) {
      content += text.replace(/\S/, (first) => `\0${wanted}\0${first}`);
      current = wanted;
    } else content += text;
  }
  function visit(node: Node, styles: string[]): void {
    if (isLineBreak(node)) add(" ", styles);
    // Jira cannot style code. It drops bold and italics there, and turns struck-out code into struck-out text.
    else if (node.type === "code_inline" && !styles.includes("s"))
      add(node.text.replace(/\s/g, "\u0001"), ["code"]);
    else if (!TABLE_RULE.test(node.text)) add(node.text, styles);
    for (const child of node.children) visit(child, STYLES.has(node.type) ? [...styles, node.type] : styles);
    if (node.type === "image" || (node.type === "link" && !isBareLink(node)))
      add(`(${withoutSignature(node.detail)} ${node.title})`, ["link"]);
  }
  for (const node of nodes) visit(node, []);
  return content
    .replace(/\s+/g, " ")
    .replace(/ ?\| ?/g, "|")
    .replace(/^\[X\]/, "[x]")
    .trim();
}

/** What a block says and how it is nested, however its Markdown is spelled. */
function blockContent(node: Node): string {
  // Trackers rename a code block's language, which is the first word after the fence.
  if (isCodeBlock(node)) return JSON.stringify([node.detail.replace(/^\s*\S*/, ""), node.text.trimEnd()]);
  if (node.type === "paragraph" || node.type === "heading") return inlineContent(node.children);
  const children = node.children.map(blockContent).filter(Boolean).join(" ");
  if (node.type === "ordered_list") return `${node.detail} ${children}`.trim();
  return node.type === "list_item" || node.type === "blockquote" ? `\0${node.type}(${children})` : children;
}

const fencedCodeIn = (nodes: Node[]): string[] =>
  nodes.flatMap(({ type, text, children }) => (type === "fence" ? text.trimEnd() : fencedCodeIn(children)));

/**
 * The content of a text: two texts have the same content if only the tracker can have made them differ. A tracker
 * that keeps Markdown changes nothing but line endings. Blank lines outside code, and whether the last code block is
 * closed, do not count either, because adding the hand-over checklist to a description changes them.
 */
export function contentOf(markdown: string, keepsMarkdown: boolean): string {
  if (!keepsMarkdown) return parseBlocks(markdown).map(blockContent).filter(Boolean).join(" ");
  const lines = `${markdown}\n${openFence(markdown) ?? ""}`.split(/\r\n?|\n/);
  const text = lines.filter((line) => line.trim()).join("\n");
  const code = /```|~~~/.test(markdown) ? fencedCodeIn(parseBlocks(markdown)) : [];
  return [text.trimEnd(), ...code].join("\0");
}
