import { LRUCache } from "lru-cache";
import type { Token } from "markdown-it";
import { parser } from "./parser.js";

/** A node of a Markdown syntax tree. Types are markdown-it's, less `_open`. */
export interface Node {
  type: string;
  /** The content of text and code. */
  text: string;
  /** The Markdown inside a paragraph, a heading or a table's cell, without the markers of what holds it. */
  source: string;
  /** The characters that marked it up, such as `**` or the run of `#`. */
  markup: string;
  /** A link's or image's target, a fence's language, or an ordered list's first number. */
  detail: string;
  /** A link's or image's title. */
  title: string;
  /** The first line of a block, and the line after its last. */
  lines: [number, number];
  children: Node[];
}

function toNode(token: Token): Node {
  const detail = token.attrGet("href") ?? token.attrGet("src") ?? token.attrGet("start") ?? token.info;
  return {
    type: token.type.replace(/_open$/, ""),
    text: token.children ? "" : token.content,
    source: "",
    markup: token.markup,
    detail: String(detail),
    title: String(token.attrGet("title") ?? ""),
    lines: token.map ?? [0, 0],
    children: token.children ? toTree(token.children) : [],
  };
}

function toTree(tokens: Token[]): Node[] {
  const root: Node[] = [];
  const open = [root];
  let previous: Node | undefined;
  for (const token of tokens) {
    const siblings = open.at(-1) ?? root;
    if (token.nesting < 0) {
      open.pop();
    } else if (token.type === "inline") {
      if (previous) previous.source = token.content;
      for (const child of toTree(token.children ?? [])) siblings.push(child);
    } else if (token.type !== "text" || token.content) {
      const node = toNode(token);
      siblings.push(node);
      previous = node;
      // Emphasis can nest without limit, and every reader of the tree recurses.
      if (token.nesting > 0) open.push(open.length < 40 ? node.children : siblings);
    }
  }
  return root;
}

/** A pass reads one task several times, and a long text's parse is most of what that costs. */
const longTrees = new LRUCache<string, Node[]>({ max: 3 });
const LONG_TEXT = 20_000;

/**
 * Parses a document, in time linear in its length. HTML and link definitions stay text. So do tables, unless `tables`
 * is set: a table drops the cells that are beyond its header's. Do not change the tree, which callers may share.
 */
export function parseBlocks(markdown: string, options?: { tables?: boolean }): Node[] {
  const parse = (): Node[] => toTree(parser(options?.tables).parse(markdown, {}));
  if (markdown.length < LONG_TEXT || options?.tables) return markdown ? parse() : [];
  const tree = longTrees.get(markdown) ?? parse();
  longTrees.set(markdown, tree);
  return tree;
}

/** Parses one line, in which nothing opens a block. */
export function parseInline(markdown: string): Node[] {
  return toTree(parser().parseInline(markdown, {}));
}

/** Whether a node is a list, with bullets or with numbers. */
export const isList = (node: Node): boolean => node.type === "bullet_list" || node.type === "ordered_list";
export const isCodeBlock = (node: Node): boolean => node.type === "fence" || node.type === "code_block";
export const isLineBreak = (node: Node): boolean => node.type === "softbreak" || node.type === "hardbreak";

/** The words of a node with no markup. Line breaks are kept, and each paragraph ends in one. */
export function textOf(node: Node): string {
  if (isLineBreak(node)) return "\n";
  const text = node.text + node.children.map(textOf).join("");
  return node.type === "paragraph" || node.type === "heading" ? `${text}\n` : text;
}

/** Whether a link's text is its target, as when a tracker turns an address into a link. */
export function isBareLink(link: Node): boolean {
  const plain = (address: string): string => address.replace(/^(?:https?:\/\/|mailto:)|\/$/gi, "");
  return plain(link.detail) === plain(textOf(link));
}

/** Every list item at any depth, in document order. */
export function listItems(nodes: Node[]): Node[] {
  return nodes
    .filter(isList)
    .flatMap((list) => list.children.flatMap((item) => [item, ...listItems(item.children)]));
}

/** The inline content of a list item's first paragraph. */
export function leadOf(item: Node): Node[] {
  const [first] = item.children;
  return first?.type === "paragraph" ? first.children : [];
}

/** A task list's box at the start of an item's text. */
export const CHECKBOX = /^\[[ xX]?\]\s*/;

/** Splits into the lines that `Node.lines` counts, each with its own line end. */
export function splitLines(text: string): string[] {
  return text ? text.split(/(?<=\n|\r(?!\n))/) : [];
}

/** The marker of a code fence that is still open at the end, and would swallow whatever is appended. */
export function openFence(markdown: string): string | undefined {
  if (!/```|~~~/.test(markdown)) return undefined;
  const last = parseBlocks(`${markdown}\n\nprobe`).at(-1);
  return last?.type === "fence" ? last.markup : undefined;
}

/** Linear stores `DEV-1` as a link where a team has that key. This gives our own text back as it was written. */
export function withoutIdLinks(markdown: string): string {
  return markdown.replace(
    /\[([A-Z][A-Z0-9]{0,9}-\d{1,9})\]\(<?https?:[^\s()[\]]*(?: "[^"\n]{0,300}")?\)/g,
    "$1",
  );
}
