// How people name other tasks in their text, on any board: "Part of T-1", "Blocked by #12", "see ENG-7".
import type { Task } from "../contracts/task.js";
import { isCodeBlock, isLineBreak, isList, type Node, parseBlocks } from "../markdown/tree.js";

/** Words that look like task keys, in the order written. Only the board can tell whether they are real. */
export interface References {
  parents: string[];
  blockers: string[];
  /** The tasks that the text says are no longer blockers. */
  withdrawn: string[];
  mentions: string[];
}

// This does not match `owner/repo#12`, which is a task of another board.
const KEY = /(?<![\w/#&.-])(?:#\d{1,9}|[A-Za-z][A-Za-z\d_]{0,20}-\d{1,9}(?:\.\d{1,4}){0,3})(?![\w-])/g;
const SEPARATOR = /\s?[,;&]\s?(?:and )?| (?:and also|and|or|[+/|]) |(?<=\d)[ /](?=#\d|[A-Z]+-\d)/;
const KEY_AT_START = new RegExp(`^${KEY.source}`);
const KEY_IN_BRACKETS = new RegExp(String.raw`(?<=\()${KEY.source}(?=\))`, "g");

/** A `phrase` counts anywhere. A `label` is an everyday word, so it counts only before a colon, or as a line's first word. */
function introduction(phrase: string, label: string): RegExp {
  const words = String.raw`\b(?:${phrase}|${label}) \([\w ]{1,40}\)(?=:)|\b(?:${phrase})\b|\b(?:${label})(?= ?:)|(?<=^\t{0,9})(?:${label})(?=$| ${KEY.source})`;
  return new RegExp(`(?:${words}) ?:? ?`, "gim");
}

const PARENT = introduction("(?:part|child|sub-?task|sub-?issue) of", "parent(?: task| issue)?|epic(?= ?:)");
const MAY_NAME_PARENT = /(?:part|child|task|issue) of\b|\b(?:parent|epic)\b/i;
const BLOCKER = introduction(
  "blocked[ _-]?(?:by|on)|depend(?:s|ent)[ _-]?(?:on|upon)",
  "(?:blocked|depends)(?= ?:)|blockers?|dependenc(?:y|ies)|pre-?requisites?|requires|needs|wait(?:s|ing) (?:for|on)",
);
const UNBLOCKED = introduction(
  "unblocked from|no longer (?:wait(?:s|ing) (?:for|on)|requires|needs)|does(?: not|n['’]t) depend on",
  "unblocked",
);
const NO_LONGER_BLOCKS = new RegExp(
  String.raw`${KEY.source}(?= (?:is no longer (?:a blocker|blocking)|is not (?:a blocker|blocking)(?= any ?more| this|\.|\n)|no longer blocks)\b(?![^.\n]{0,200}\?))`,
  "gi",
);
const NEGATION = /(?:\bnot|n['’]t|\bno longer|\bnever) (?:(?:a|be|really) )?$/i;
const PAST = /\b(?:was|were) (?:(?:a|really) )?$/i;

/** Every open task is scanned for its parent, so a huge description is skipped. */
const MAX_SCANNED_LENGTH = 65_536;
/** Bounds the work on a hostile text: how many labels are read, and how much of the text after each. */
const LIMITS = { labels: 200, listLength: 20_000 };

/** A node's prose, a block to a line. A heading reads as a label after an empty line, and a tab marks each level of a list. */
function proseOf(node: Node): string {
  if (isCodeBlock(node) || node.type === "s" || node.type === "blockquote") return "";
  if (isLineBreak(node)) return "\n";
  const text = node.text.replace(/\s+/g, " ") + node.children.map(proseOf).join("");
  if (isList(node)) return text.replace(/^(?=.)/gm, "\t");
  if (node.type === "link" && !text.includes(node.detail)) return `${text} (${node.detail})`;
  if (node.type === "heading") return `\n${text.replace(/:$/, "")}:\n`;
  return node.type === "paragraph" ? `${text.replace(/^\[[ xX]\] /, "")}\n` : text;
}

/** A table's row reads as a label and its value. */
const rowAsLabel = (line: string): string =>
  line.startsWith("|") ? line.replace(/^\| ?([^|:]*?):? ?\| ?/, "$1: ").replace(/ ?\|/g, ";") : line;

function leadingKey(item: string): string | undefined {
  return KEY_AT_START.exec(
    item
      .trim()
      .replace(
        /^(?:both |on |by |- )?(?:(?:the )?(?:tasks?|issues?|tickets?|epics?|story|stories) )?\[?/i,
        "",
      ),
  )?.[0];
}

/** The keys that open the items of a list on one line. In a sentence, the list ends at the first item without one. */
function keysInLine(line: string, { isSentence }: { isSentence: boolean }): string[] {
  const [first = ""] = line.split(/[.!?] /, 1);
  const keys: string[] = [];
  const withoutAsides = first.replace(/ ?\([^()]*\)/g, (aside) =>
    aside.match(KEY_IN_BRACKETS) ? aside : "",
  );
  for (const item of withoutAsides.split(SEPARATOR)) {
    const key = leadingKey(item) ?? (isSentence ? undefined : item.match(KEY_IN_BRACKETS)?.[0]);
    if (key) keys.push(key);
    else if (isSentence && !item.startsWith("which ")) break;
  }
  return keys;
}

const depthOf = (line: string): number => line.search(/[^\t]|$/);

/** The lines that belong to a label: the list below it, or lines that start with a key. A sentence or a table's head may come first. */
function linesBelow(all: string[], depth: number): string[] {
  const [first = "", second = ""] = all;
  const isTableHead = /^[-:; ]+$/.test(second);
  const isLeadIn = /^(?:\p{L}+,? ){3,}\p{L}+:$/u.test(first);
  const lines = all.slice(isTableHead ? 2 : isLeadIn ? 1 : 0);
  const end = lines.findIndex((line) => depthOf(line) <= depth && !(depth === 0 && leadingKey(line)));
  return end < 0 ? lines : lines.slice(0, end);
}

function keysAfter(before: string, words: string, rest: string): string[] {
  // A line that ends in a comma or "and" goes on in the next.
  const [line = "", ...below] = rest
    .replace(/^((?:.*(?:,| and)\n)+)/, (wrapped) => wrapped.replaceAll("\n", " "))
    .split("\n");
  const startsLine = before.trim() === "";
  if (!line || /^[\p{L} ]{1,40}:$/u.test(line)) {
    return linesBelow(below, depthOf(before)).flatMap((item) => {
      const keys = keysInLine(item, { isSentence: true });
      return keys.length > 0 ? keys : (item.match(KEY_IN_BRACKETS) ?? []);
    });
  }
  const items = line.replace(/[.;]? ?$/, "").split(SEPARATOR);
  // Imported tasks can have keys of any shape. In a sentence, "depends on 3 things" would pass for one.
  if (startsLine && items.every((item) => /^[#\w][\w.#/-]*$/.test(item))) return items;
  const keys = keysInLine(line, { isSentence: !words.includes(":") });
  // "Depends on the locale (T-1)" is ordinary prose, but "blocked by" is always about other work.
  return keys.length > 0 || !/^blocked/i.test(words)
    ? keys
    : keysInLine(items[0] ?? "", { isSentence: false });
}

/** Whether the words before an introduction make it a statement about some other task, as in an epic's list. */
function isAboutAnotherTask(sentence: string, ownKey: string): boolean {
  if (/\b(?:this|we)\b/i.test(sentence)) return false;
  // "Note: T-2 is blocked by" is about T-2, although a label stands before the key.
  const subject = leadingKey(/ (?:is|are) $/.test(sentence) ? sentence.replace(/^\p{L}+: /u, "") : sentence);
  return (
    subject !== undefined &&
    prefixOf(subject) === prefixOf(ownKey) &&
    subject.toLowerCase() !== ownKey.toLowerCase()
  );
}

/** The keys that follow an introduction, apart from those that follow its negation. A question states nothing. */
function linked(prose: string, pattern: RegExp, ownKey: string): { named: string[]; denied: string[] } {
  const [named, denied]: [string[], string[]] = [[], []];
  for (const { 0: words, index } of [...prose.matchAll(pattern)].slice(0, LIMITS.labels)) {
    const before = prose.slice(prose.lastIndexOf("\n", index) + 1, index);
    const lastWords = before.slice(-24);
    const rest = prose.slice(index + words.length, index + words.length + LIMITS.listLength);
    const sentence =
      before
        .slice(-LIMITS.listLength)
        .split(/[.!?] /)
        .at(-1) ?? "";
    const isQuestion = sentence.trim() !== "" && /^(?:(?! [-–—] )[^.,;(—\n])*\?/.test(rest);
    if (isQuestion || isAboutAnotherTask(sentence, ownKey) || PAST.test(lastWords)) continue;
    const keys = keysAfter(before, words, rest);
    if (!NEGATION.test(lastWords)) named.push(...keys);
    // A blocker that is wrongly withdrawn lets work start too early, so here any question mark is reason enough.
    else if (!/^[^.\n]*\?/.test(rest)) denied.push(...keys);
  }
  return { named, denied };
}

/** Reads Markdown that people wrote. Code blocks, quotes and struck-out text do not count. */
export function readReferences(markdown: string, { key, url }: Pick<Task, "key" | "url">): References {
  const lines = parseBlocks(markdown).map(proseOf).join("").split("\n");
  const prose = withUrlsAsKeys(lines.map(rowAsLabel).join("\n"), url);
  const blockers = linked(prose, BLOCKER, key);
  return {
    parents: linked(prose, PARENT, key).named,
    blockers: blockers.named,
    withdrawn: [
      ...blockers.denied,
      ...linked(prose, UNBLOCKED, key).named,
      ...(prose.match(NO_LONGER_BLOCKS) ?? []),
    ],
    mentions: prose.match(KEY) ?? [],
  };
}

/** The parent that a description names. The description is parsed only if it has a phrase that could name one. */
export function readParent(description: string, own: Pick<Task, "key" | "url">): string | undefined {
  if (description.length > MAX_SCANNED_LENGTH || !MAY_NAME_PARENT.test(description)) return undefined;
  return readReferences(description, own).parents[0];
}

/** Replaces links to tasks of the same board with their keys. Such a link differs from this task's URL only in its end. */
function withUrlsAsKeys(prose: string, ownUrl: string | undefined): string {
  const [, base] = /^(.*?\/)(?:[A-Z][A-Z\d]*-\d+(?:\/[^/]*)?|\d+)$/.exec(ownUrl ?? "") ?? [];
  return prose.replace(/https?:\/\/[^\s,)>]+/g, (url) => {
    const [key] =
      (base && url.startsWith(base) && /^(?:[A-Z][A-Z\d]*-)?\d+/.exec(url.slice(base.length))) || [];
    return key === undefined ? "an address" : key.replace(/^(?=\d)/, "#");
  });
}

/** Returns `eng-` for `ENG-12`, and `#` for `#12`. */
export const prefixOf = (key: string): string => key.replace(/[\d.]+$/, "").toLowerCase();
