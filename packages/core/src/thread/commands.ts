// Finds the commands in a comment. Code reads no prose here: an approval must stand in a sentence of its own, with
// nothing but words from a short list beside it. Anything else is unclear, and gets a reply that says how to approve.
import { distance } from "fastest-levenshtein";
import { withoutRetracted } from "../markdown/retracted.js";
import { isCodeBlock, isLineBreak, type Node, parseBlocks } from "../markdown/tree.js";
import { mayOpenOriginal } from "./mail-quote.js";

export const APPROVE = "@approve-plan";
export const REVISE = "@revise-plan";
export const APPROVE_SPLIT = "@approve-split";
export const EXPLAIN = "@explain-plan";

/** The unclear ones are near misses such as `/revise-plan`, and approvals that do not stand alone. */
type Command = "approve-plan" | "approve-split" | "revise" | "unclear-approve" | "unclear-revise";

/** What a comment asks of the agents. */
export interface Intent {
  command?: Command;
  /** It has `@explain-plan`, and does not ask for a revision. */
  asksToExplain: boolean;
  /** It is only a `+1`, thanks or emoji. */
  isReaction: boolean;
  /** It approves, and says nothing else. */
  isBareApproval: boolean;
}

const COMMAND = /(?<![\p{L}\p{N}_@/-])@(approve|revise)-(plan|split)(?![\p{L}\p{N}_]|[-/.][\p{L}\p{N}])/giu;

/** A question changes nothing, so a near miss of it counts too. */
const EXPLAIN_COMMAND =
  /(?<![\p{sc=Latin}\d_@/.-])[@＠/]explain[\p{Pd}_ ]?plan(?![\p{sc=Latin}\d_]|[-/.][\p{sc=Latin}\d])/iu;

/** One or two words that may be a mistyped command, with the sign before them. */
const CANDIDATE =
  /(?<![\p{sc=Latin}\d_@/.-])(?:(?<sign>[@/!#\\]) ?(?<spaced>[a-z]{4,9}(?:[\p{Pd}_ ](?:the[ -])?(?:p|s[pl])[a-z]{2,4}|[a-z]{0,4}))|(?<joined>(?:approve|revise)[\p{Pd}_](?:plan|split))|^(?<alone>approve (?:the )?(?:plan|split))(?=[.!]*$))(?![\p{sc=Latin}\d_]|[-/.][\p{sc=Latin}\d])/gimu;
const MAX_TYPOS = 2;

const EMOJI =
  /[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}]|\u200d|\ufe0f|:(?:[a-z][a-z0-9_+-]{0,40}|[+-]1|100):/gu;
const DISSENTING_EMOJI =
  /[👎❌❎🚫⛔🛑✋🙅🤔❓❔⁉⏳⌛]|:(?:-1|thumbs_?down|x|no_entry\w{0,5}|stop_sign|question|thinking\w{0,5}):/u;

const REACTIONS = [
  "\\+1|bump|thanks a lot|many thanks|thank you(?: very much)?|thanks|thx|ty|cheers",
  "vielen dank|danke|merci(?: beaucoup)?|(?:muchas )?gracias|grazie|obrigad[oa]|bedankt|tack|dzięki",
  "спасибо|ありがとう(?:ございます)?|谢谢|謝謝|감사합니다",
].join("|");
const ASSENT = [
  "(?:(?:this|that|it|all|everything) )?(?:looks?|sounds?|seems?|is) (?:good|great|fine|right|ok|okay|perfect)",
  "(?:to|for|by|with|from) me|good to go|go ahead|go for it|ship it|let's go|let's do it|do it|all good",
  "well done|i approve|i agree|(?:the|this) (?:plan|split)",
  "lgtm|sgtm|great|nice|fine|good|perfect|excellent|awesome|cool|very|plan|work|works|job|now|and",
  "ok|okay|alright|yes|yep|yeah|sure|approved?|agreed|proceed|please|@approve (?:plan|split)",
].join("|");
const wholeWords = (words: string): RegExp => new RegExp(`(?<=^| )(?:${words})(?= |$)`, "g");
const REACTION_WORDS = wholeWords(REACTIONS);
const APPROVAL_WORDS = wholeWords(`${ASSENT}|${REACTIONS}`);

/** Whether a text holds nothing but these words, punctuation and friendly emoji. */
function hasOnly(words: RegExp, text: string): boolean {
  if (DISSENTING_EMOJI.test(text)) return false;
  const plain = text
    .replace(EMOJI, " ")
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/[\s.,!:;()。！，–—-]+/g, " ");
  return plain.replace(words, "").trim() === "";
}

/** Stands for inline code or an image, so that a sentence which holds one is not a plain approval. */
const PLACEHOLDER = " \ufffc ";
const QUOTING_HTML = /<!--|-->|<\/?(?:blockquote|q|code|pre|kbd|samp|tt|del|s|strike)(?=[\s>])/gi;

/** A command at the end of its line, above a new sentence. */
const COMMAND_LINE = /(@approve-(?:plan|split))\r(?=\p{Lu})/gu;

/** The text of a block without quotes and code. A paragraph that leads into the next is joined to it. */
function unquotedText(node: Node): string {
  if (node.type === "blockquote" || isCodeBlock(node)) return "";
  if (node.type === "code_inline" || node.type === "s" || node.type === "image") return PLACEHOLDER;
  if (isLineBreak(node)) return "\r";
  const lines = node.text + node.children.map(unquotedText).join("");
  if (node.type !== "paragraph" && node.type !== "heading") return lines;
  // A wrapped line continues its sentence, as in "don't" above "@approve-plan".
  const words = lines.replace(COMMAND_LINE, "$1\n").replaceAll("\r", " ");
  return /[,:;]$/.test(words) ? `${words} ` : `${words}\n`;
}

/** Removes what HTML quotes or hides. `unclosed` is the rest of the text after an element that never closes. */
function withoutQuotingHtml(text: string): { kept: string; unclosed: string } {
  let kept = "";
  let from = 0;
  let depth = 0;
  for (const { 0: tag, index } of text.matchAll(QUOTING_HTML)) {
    const closes = tag === "-->" || tag.startsWith("</");
    if (!closes && depth++ === 0) {
      kept += text.slice(from, index) + PLACEHOLDER;
      from = index;
    } else if (closes && depth > 0 && --depth === 0) from = index + tag.length;
  }
  const rest = text.slice(from);
  return depth === 0 ? { kept: kept + rest, unclosed: "" } : { kept, unclosed: rest };
}

function sentencesOf(text: string): string[] {
  return text.split(/\n|(?<=[。！？])|(?<=[.!?])(?<!\.\.|\b(?:e\.g|i\.e|etc|vs|cf)\.)\s+(?![\s?])/i);
}

/** The verbs of the commands that a text has, or nearly has. */
function attemptedVerbs(text: string): string[] {
  const halfWidth = text.replace(/[！-～]/g, (character) => character.normalize("NFKC"));
  return [...halfWidth.matchAll(CANDIDATE)].flatMap(({ groups = {} }) => {
    const words = groups.spaced ?? groups.joined ?? groups.alone ?? "";
    const letters = words.toLowerCase().replace(/\bthe\b|[^a-z]/g, "");
    const isAttempt = (verb: string): boolean =>
      letters === verb
        ? groups.sign !== "#"
        : ["plan", "split"].some((subject) => distance(letters, verb + subject) <= MAX_TYPOS);
    return ["approve", "revise"].filter(isAttempt);
  });
}

/** GitLab opens a quote of several paragraphs with `>>>`. */
const opensLongQuote = (node: Node): boolean =>
  [node, node.children[0], node.children[0]?.children[0]].every((each) => each?.type === "blockquote");

/** Whether the first command may be someone else's, below the header of a mail that was not recognised as one. */
function followsHeader(blocks: Node[]): boolean {
  const end = blocks.findIndex((block) => unquotedText(block).search(COMMAND) >= 0);
  return blocks.slice(0, end + 1).some((block, at) => {
    const lines = block.source.split("\n");
    const command = lines.findIndex((line) => /@approve/i.test(line));
    if (at === end) return lines.slice(0, Math.max(0, command)).some(mayOpenOriginal);
    // A line that leads into a list, a quote or code introduces that, and not a mail.
    return opensLongQuote(block) || (blocks[at + 1]?.source !== "" && lines.some(mayOpenOriginal));
  });
}

/**
 * A command that Markdown hides, though its writer meant it: one that opens the comment as code, as it does when it is
 * copied from the agents' own comment, or one on the last line directly below a quote.
 */
function hiddenByMarkdown(markdown: string): string {
  const lines = markdown.trim().split("\n");
  const opening = /^[\s`]*(@\S+)/.exec(markdown)?.[1];
  const ending = /^@(?:approve|revise)-\S+/i.exec(lines.at(-1) ?? "")?.[0];
  return [opening, ending].join("\n");
}

/** A request for changes wins over an approval in the same comment. A command in `doubtful` is at most unclear. */
function commandIn(blocks: Node[], text: string, doubtful: string): Command | undefined {
  const commands = [...text.matchAll(COMMAND)].map(([command]) => command.toLowerCase());
  if (commands.some((command) => command.startsWith("@revise"))) return "revise";
  const attempts = attemptedVerbs(`${text}\n${doubtful}`);
  if (attempts.includes("revise")) return "unclear-revise";
  if (commands.length === 0) return attempts.length > 0 ? "unclear-approve" : undefined;
  const sentence = sentencesOf(text).findLast((each) => each.search(COMMAND) >= 0) ?? "";
  if (!hasOnly(APPROVAL_WORDS, sentence) || followsHeader(blocks)) return "unclear-approve";
  return commands.at(-1) === APPROVE ? "approve-plan" : "approve-split";
}

/** Reads a comment in which quoted mail is already marked. Quotes, code and hidden or struck-out text give no command. */
export function readIntent(markdown: string): Intent {
  const visible = withoutRetracted(markdown);
  const blocks = parseBlocks(visible);
  const { kept: text, unclosed } = withoutQuotingHtml(blocks.map(unquotedText).join(""));
  const command = commandIn(blocks, text, `${unclosed}\n${hiddenByMarkdown(visible)}`);
  const approves = command === "approve-plan" || command === "approve-split";
  return {
    command,
    asksToExplain: command !== "revise" && EXPLAIN_COMMAND.test(text),
    isReaction: hasOnly(REACTION_WORDS, visible),
    isBareApproval: approves && hasOnly(APPROVAL_WORDS, visible.replace(/[*\\]/g, "")),
  };
}
