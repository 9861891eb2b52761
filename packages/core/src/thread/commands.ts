import { isCodeBlock, isLineBreak, type Node } from "../markdown/tree.js";
import { EMOJI } from "./fingerprint.js";

export const APPROVE = "@approve-plan";
export const REVISE = "@revise-plan";

/** `unclear` is a mention of `@approve-plan` that is not plain assent. */
export type Command = "approve" | "revise" | "unclear";

const MENTION = /(?<![\p{L}\p{N}_@/-])@(approve|revise)-plan(?![\p{L}\p{N}_]|[-/.][\p{L}\p{N}])/giu;

const ASSENT = new RegExp(
  `(?<=^| )(?:${[
    "(?:(?:this|that|it|all|everything) )?(?:looks?|sounds?|seems?|is) (?:good|great|fine|right|ok|okay|perfect)",
    "(?:to|for|by|with|from) me|good to go|go ahead|go for it|ship it|let's go|let's do it|do it|all good",
    "thank you|many thanks|well done|i approve|i agree|(?:the|this) plan",
    "lgtm|sgtm|great|nice|fine|good|perfect|excellent|awesome|cool|very|plan|work|works|job|now|and",
    "ok|okay|alright|yes|yep|yeah|sure|approved?|agreed|proceed|thanks|thx|cheers|please|\\+1",
  ].join("|")})(?= |$)`,
  "g",
);
const DISSENTING_EMOJI =
  /[👎❌❎🚫⛔🛑✋🙅🤔❓❔⁉⏳⌛]|:(?:-1|thumbsdown|x|no_entry\w{0,5}|stop_sign|question|thinking\w{0,5}):/u;

// Stands for code or quoted words, so that a sentence which holds them is not plain assent.
const QUOTED = " \ufffc ";
const QUOTING_HTML = /<!--|-->|<\/?(?:blockquote|q|code|pre|kbd|samp|tt|del|s|strike)(?=[\s>])/gi;

/** What the author says in their own voice. A paragraph that leads into the next is joined to it. */
function ownWords(node: Node): string {
  if (node.type === "blockquote" || isCodeBlock(node)) return "";
  if (node.type === "code_inline" || node.type === "s" || node.type === "image") return QUOTED;
  // A wrapped line goes on with its sentence: "don't⏎@approve-plan".
  if (isLineBreak(node)) return " ";
  const words = node.text + node.children.map(ownWords).join("");
  if (node.type !== "paragraph" && node.type !== "heading") return words;
  return /[,:;]$/.test(words) ? `${words} ` : `${words}\n`;
}

/** Takes out what HTML quotes or hides. An element that never closes runs to the end. */
function withoutQuotingHtml(text: string): string {
  let kept = "";
  let from = 0;
  let depth = 0;
  for (const { 0: tag, index } of text.matchAll(QUOTING_HTML)) {
    const closes = tag === "-->" || tag.startsWith("</");
    if (!closes && depth++ === 0) kept += text.slice(from, index) + QUOTED;
    else if (closes && depth > 0 && --depth === 0) from = index + tag.length;
  }
  return depth === 0 ? kept + text.slice(from) : kept;
}

function sentences(text: string): string[] {
  return text.split(/\n|(?<=[。！？])|(?<=[.!?])(?<!\.\.|\b(?:e\.g|i\.e|etc|vs|cf)\.)\s+(?![\s?])/i);
}

function isPlainAssent(sentence: string): boolean {
  if (DISSENTING_EMOJI.test(sentence)) return false;
  const words = sentence
    .replace(MENTION, (mention) => (mention.toLowerCase() === APPROVE ? " " : mention))
    .replace(EMOJI, " ")
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/[\s.,!:;()。！，–—-]+/g, " ");
  return words.replace(ASSENT, "").trim() === "";
}

/** The command that a comment gives, outside quotes and code. Of several, the last counts. */
export function readCommand(blocks: Node[]): Command | undefined {
  const text = withoutQuotingHtml(blocks.map(ownWords).join(""));
  const verbs = [...text.matchAll(MENTION)].map(([, verb]) => verb?.toLowerCase());
  if (verbs.length === 0) return undefined;
  if (verbs.at(-1) === "revise") return "revise";
  const sentence = sentences(text).findLast((candidate) => candidate.search(MENTION) >= 0) ?? "";
  if (isPlainAssent(sentence)) return "approve";
  // "@revise-plan add a test, then I will @approve-plan" is feedback.
  return verbs.includes("revise") ? "revise" : "unclear";
}
