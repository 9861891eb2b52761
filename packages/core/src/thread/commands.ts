import { distance } from "fastest-levenshtein";
import { isCodeBlock, isLineBreak, type Node } from "../markdown/tree.js";
import { EMOJI } from "./fingerprint.js";
import { mayOpenOriginal } from "./mail-quote.js";

export const APPROVE = "@approve-plan";
export const REVISE = "@revise-plan";
export const APPROVE_SPLIT = "@approve-split";
export const EXPLAIN = "@explain-plan";

/** What is up for approval. */
export type Subject = "plan" | "split";

/** `unclear` is an approval that is not plain assent, or a near miss of a command. */
export type Command = "approve" | "revise" | "unclear";

const mentionOf = (command: string): RegExp =>
  new RegExp(`(?<![\\p{L}\\p{N}_@/-])${command}(?![\\p{L}\\p{N}_]|[-/.][\\p{L}\\p{N}])`, "giu");

const MENTIONS: Record<Subject, RegExp> = {
  plan: mentionOf("@(approve|revise)-plan"),
  split: mentionOf("@(approve(?=-split)|revise)-(?:plan|split)"),
};
/** A question changes nothing, so a near miss of it simply counts. */
const EXPLAIN_MENTION =
  /(?<![\p{sc=Latin}\d_@/.-])[@＠/]explain[\p{Pd}_ ]?plan(?![\p{sc=Latin}\d_]|[-/.][\p{sc=Latin}\d])/iu;

/** A word or two that may be a command, with the sign before it. Scripts without spaces can run into it. */
const CANDIDATE =
  /(?<![\p{sc=Latin}\d_@/.-])(?:(?<sign>[@/!#\\]) ?(?<spaced>[a-z]{4,9}(?:[\p{Pd}_ ](?:the[ -])?(?:p|s[pl])[a-z]{2,4}|[a-z]{0,4}))|(?<joined>(?:approve|revise)[\p{Pd}_](?:plan|split))|^(?<alone>approve (?:the )?(?:plan|split))(?=[.!]*$))(?![\p{sc=Latin}\d_]|[-/.][\p{sc=Latin}\d])/gimu;
const MOST_TYPOS = 2;

/** Words elsewhere in the comment that put its approval in doubt: a refusal, a condition, or someone else's text. */
const DOUBT =
  /^(?:actually,? )?(?:no|nope|not yet|wait|stop|hold (?:on|off)|nein|non|não|nee|nej|nie|нет|いいえ)(?:[,.!、。]|$)|\b(?:do not|don.t) (?:build|approve|start|implement|proceed|go ahead)(?: with| on)?(?: this| it| that| the plan| the split)?(?: yet| now)?(?:[,.!]|$| until| before)|^(?:but )?only (?:if|once|after)\b|\bwrote:/im;

/** A command that has the end of its line to itself, above a new sentence that is no condition. */
const COMMAND_LINE =
  /(@approve-(?:plan|split))\r(?!If|Unless|Once|When|After|Provided|As (?:soon|long)|Not?\b)(?=\p{Lu})/gu;

const ASSENT = new RegExp(
  `(?<=^| )(?:${[
    "(?:(?:this|that|it|all|everything) )?(?:looks?|sounds?|seems?|is) (?:good|great|fine|right|ok|okay|perfect)",
    "(?:to|for|by|with|from) me|good to go|go ahead|go for it|ship it|let's go|let's do it|do it|all good",
    "thank you|many thanks|well done|i approve|i agree|(?:the|this) (?:plan|split)",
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
  if (isLineBreak(node)) return "\r";
  const lines = node.text + node.children.map(ownWords).join("");
  if (node.type !== "paragraph" && node.type !== "heading") return lines;
  // A wrapped line goes on with its sentence: "don't⏎@approve-plan".
  const words = lines.replace(COMMAND_LINE, "$1\n").replaceAll("\r", " ");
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

export function sentences(text: string): string[] {
  return text.split(/\n|(?<=[。！？])|(?<=[.!?])(?<!\.\.|\b(?:e\.g|i\.e|etc|vs|cf)\.)\s+(?![\s?])/i);
}

export function isPlainAssent(sentence: string, subject: Subject = "plan"): boolean {
  if (DISSENTING_EMOJI.test(sentence)) return false;
  const words = sentence
    .replace(MENTIONS[subject], (mention) =>
      mention.toLowerCase() === `@approve-${subject}` ? " " : mention,
    )
    .replace(EMOJI, " ")
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/[\s.,!:;()。！，–—-]+/g, " ");
  return words.replace(ASSENT, "").trim() === "";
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
        : Object.keys(MENTIONS).some((subject) => distance(letters, verb + subject) <= MOST_TYPOS);
    return ["approve", "revise"].filter(isAttempt);
  });
}

/** What the author says in their own voice: no quotes and no code. */
export const spokenText = (blocks: Node[]): string => withoutQuotingHtml(blocks.map(ownWords).join(""));

/** GitLab opens a quote of several paragraphs with `>>>`. */
const opensLongQuote = (node: Node): boolean =>
  [node, node.children[0], node.children[0]?.children[0]].every((each) => each?.type === "blockquote");

/** Whether the first command may be someone else's, below the header of a mail that was not recognised as one. */
function followsHeader(blocks: Node[], subject: Subject): boolean {
  const end = blocks.findIndex((block) => ownWords(block).search(MENTIONS[subject]) >= 0);
  return blocks.slice(0, end + 1).some((block, at) => {
    const lines = block.source.split("\n");
    const command = lines.findIndex((line) => /@approve/i.test(line));
    if (at === end) return lines.slice(0, Math.max(0, command)).some(mayOpenOriginal);
    // What leads into a list, a quote or code is about that.
    return opensLongQuote(block) || (blocks[at + 1]?.source !== "" && lines.some(mayOpenOriginal));
  });
}

/** The command that a comment gives, outside quotes and code. With both, it asks for a revision. */
export function readCommand(blocks: Node[], subject: Subject = "plan"): Command | undefined {
  const text = spokenText(blocks);
  const verbs = [...text.matchAll(MENTIONS[subject])].map(([, verb]) => verb?.toLowerCase());
  if (verbs.length === 0) return undefined;
  if (verbs.includes("revise")) return "revise";
  const sentence = sentences(text).findLast((candidate) => candidate.search(MENTIONS[subject]) >= 0) ?? "";
  const isInDoubt =
    DOUBT.test(text) || attemptedVerbs(text).includes("revise") || followsHeader(blocks, subject);
  return isPlainAssent(sentence, subject) && !isInDoubt ? "approve" : "unclear";
}

/** Whether a comment that gives no command would take back an approval, as "Wait, do not build this yet" does. */
export const castsDoubt = (blocks: Node[]): boolean => DOUBT.test(spokenText(blocks));

/** Whether a comment that gives no command seems to have tried to, as `/approve-plan` does. */
export function isNearMiss(blocks: Node[]): boolean {
  return attemptedVerbs(spokenText(blocks)).length > 0;
}

export const nearlyAsksForRevision = (blocks: Node[]): boolean =>
  attemptedVerbs(spokenText(blocks)).includes("revise");

/** Whether a comment asks about the plan. One that also asks for a revision is feedback. */
export function asksToExplain(blocks: Node[]): boolean {
  return spokenText(blocks).search(EXPLAIN_MENTION) >= 0 && readCommand(blocks) !== "revise";
}

/** What a comment says besides its assent, as blocks without quotes. */
export function besidesAssent(blocks: Node[], subject: Subject): Node[] {
  const isAssent = (block: Node): boolean =>
    block.type === "paragraph" &&
    sentences(ownWords(block)).every((sentence) => isPlainAssent(sentence, subject));
  return blocks.filter((block) => block.type !== "blockquote" && !isAssent(block));
}
