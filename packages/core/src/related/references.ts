// How people name other tasks in their text, on any board: "Part of T-1", "Blocked by #12", "see ENG-7".
import { isCodeBlock, isLineBreak, type Node, parseBlocks } from "../markdown/tree.js";

/** Words that look like task keys, in the order written. Only the board can tell whether they are real. */
export interface References {
  parents: string[];
  blockers: string[];
  mentions: string[];
}

// This does not match `owner/repo#12`, which is a task of another board.
const KEY = /(?<![\w/#&.-])(?:#\d{1,9}|[A-Za-z][A-Za-z\d_]{0,20}-\d{1,9}(?:\.\d{1,4}){0,3})(?![\w-])/g;
const SEPARATOR = /\s*[,;&]\s*(?:and\s+)?|\s+(?:and|or)\s+|(?<=\d) (?=#\d|[A-Z]+-\d)/;
const KEY_AT_START = new RegExp(`^${KEY.source}`);

const NEGATION = /(?:\bnot|n['’]t|\bno longer|\bnever|\bwas|\bwere)\s(?:(?:a|be|really)\s)?$/i;
const PHRASES = {
  parents: /\b(?:(?:part|child|sub-?task|sub-?issue) of\b:?|(?:parent(?: task| issue)?|epic) ?:)\s*/gi,
  blockers: /\b(?:(?:blocked (?:by|on)|depends on)\b:?|blockers? ?:)\s*/gi,
};
const ANY_PARENT = new RegExp(PHRASES.parents.source, "i");
/** Every open task is scanned for its parent, so a huge description is skipped. */
const MAX_SCANNED_LENGTH = 65_536;
/** The longest list of keys that is read after a phrase. */
const LIST_LENGTH = 400;

/** The prose in a node, with each block on its own line. A heading becomes a label that ends in a colon. */
function proseOf(node: Node): string {
  if (isCodeBlock(node) || node.type === "s" || node.type === "blockquote") return "";
  if (isLineBreak(node)) return "\n";
  const text = node.text + node.children.map(proseOf).join("");
  if (node.type === "heading") return `${text.replace(/:$/, "")}:\n`;
  return node.type === "paragraph" ? `${text.replace(/^\[[ xX]\] /, "")}\n` : text;
}

/** The keys that follow a phrase, either on the same line or listed on the lines below it. */
function keysAfter(rest: string, startsLine: boolean): string[] {
  const [line = "", ...below] = rest.split("\n");
  const items = line.replace(/\.?\s*$/, "").split(SEPARATOR);
  // Imported keys can have any shape. They count only at the start of a line, or "depends on 3 things" would be a link.
  if (startsLine && items.every((item) => /^[#\w][\w.#/-]*$/.test(item)) && !KEY_AT_START.test(line)) {
    return items;
  }
  const keys: string[] = [];
  for (const item of [...items, ...below]) {
    const [key] = KEY_AT_START.exec(item.replace(/^(?:the )?(?:task|issue|ticket|epic|story) /i, "")) ?? [];
    if (!key) break;
    keys.push(key);
  }
  return keys;
}

function linked(prose: string, phrase: RegExp): string[] {
  return [...prose.matchAll(phrase)].flatMap(({ 0: words, index }) => {
    const before = prose.slice(Math.max(0, index - 24), index);
    if (NEGATION.test(before)) return [];
    const start = index + words.length;
    const rest = prose.slice(start, start + LIST_LENGTH);
    const isLabel = words.includes("\n");
    return keysAfter(isLabel ? rest : (rest.split("\n", 1)[0] ?? ""), !isLabel && /(?:^|\n)$/.test(before));
  });
}

/** Reads Markdown that people wrote. Code blocks, quotes and struck-out text do not count. */
export function readReferences(markdown: string, ownUrl?: string): References {
  const prose = withUrlsAsKeys(parseBlocks(markdown).map(proseOf).join(""), ownUrl);
  return {
    parents: linked(prose, PHRASES.parents),
    blockers: linked(prose, PHRASES.blockers),
    mentions: prose.match(KEY) ?? [],
  };
}

/** The parent that a description names. The description is parsed only if it has a phrase that could name one. */
export function readParent(description: string, ownUrl?: string): string | undefined {
  if (description.length > MAX_SCANNED_LENGTH || !ANY_PARENT.test(description)) return undefined;
  return readReferences(description, ownUrl).parents[0];
}

/** Replaces links to tasks of the same board with their keys. Such a link differs from this task's URL only in its end. */
function withUrlsAsKeys(prose: string, ownUrl: string | undefined): string {
  const [, base] = /^(.*?\/)(?:[A-Z][A-Z\d]*-\d+(?:\/[^/]*)?|\d+)$/.exec(ownUrl ?? "") ?? [];
  return prose.replace(/https?:\/\/[^\s,)>]+/g, (url) => {
    const [key] =
      (base && url.startsWith(base) && /^(?:[A-Z][A-Z\d]*-)?\d+/.exec(url.slice(base.length))) || [];
    return key === undefined ? "(address)" : key.replace(/^(?=\d)/, "#");
  });
}

/** Returns `eng-` for `ENG-12`, and `#` for `#12`. */
export const prefixOf = (key: string): string => key.replace(/[\d.]+$/, "").toLowerCase();
