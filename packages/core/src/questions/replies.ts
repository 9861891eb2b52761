// Which questions each reply settles. What a reply says is left to whoever reads it.
import type { Answer, AskedQuestion } from "../contracts/verdict.js";
import { openFence, parseBlocks, splitLines } from "../markdown/tree.js";
import { readIntent } from "../thread/commands.js";
import { questionParagraph, startsWithQuestion } from "./list.js";
import { numbersCarried } from "./markers.js";
import { type ThreadComment, wordingOf } from "./numbers.js";

/** A comment that a person wrote after questions were asked, and before the next plan. */
export interface Reply {
  author: string;
  /** The whole comment. */
  text: string;
  /** The questions that it settles, which may be none. */
  questions: AskedQuestion[];
}

/** Where the questions of a thread stand. */
export interface QuestionState {
  /** Those of the newest list that no reply has settled. A Ready verdict or a plan leaves none. */
  open: AskedQuestion[];
  /** Oldest first. */
  replies: Reply[];
}

const QUOTE_MARKS = /^ {0,3}(?:> ?)+/;
const YES_TO_ALL = /(?:^|[,;.!] )[*_]*yes to (?:all|both)(?: of them| questions)?[*_]*(?:[,;.!]|[ \t\r]*$)/im;

/** A run of quoted lines, and what the writer put below it. */
interface Passage {
  quote: string;
  own: string;
}

/** People answer directly below a quoted line, so only the lines that start with `>` are taken as quoted. */
function passagesOf(markdown: string): Passage[] {
  const lines = splitLines(markdown);
  // Code is part of an answer, but a number in it points at no question.
  for (const { type, lines: range } of parseBlocks(markdown))
    if (type === "fence") lines.fill("code\n", ...range);
  let current = { quote: "", own: "" };
  const passages = [current];
  for (const line of lines) {
    const isQuoted = QUOTE_MARKS.test(line);
    if (isQuoted && current.own.trim()) {
      current = { quote: "", own: "" };
      passages.push(current);
    }
    if (isQuoted) current.quote += line.replace(QUOTE_MARKS, "");
    else current.own += line;
  }
  return passages;
}

/** The questions that a text repeats in full. */
export function questionsShownIn(text: string, questions: readonly AskedQuestion[]): AskedQuestion[] {
  const shown = wordingOf(text);
  const found = new Map(questions.map((question) => [wordingOf(question.text), question]));
  const wordings = [...found.keys()].filter((wording) => wording && shown.includes(wording));
  return wordings
    .filter((wording) => !wordings.some((other) => other !== wording && other.includes(wording)))
    .flatMap((wording) => found.get(wording) ?? []);
}

/** More quotes than this are not compared with the questions, which bounds the work on a hostile comment. */
const MAX_QUOTES = 50;

function settledBy(text: string, asked: AskedQuestion[], open: AskedQuestion[]): AskedQuestion[] {
  // What stands below one quoted question answers that question alone, whatever numbers it holds.
  const belowQuotes: AskedQuestion[] = [];
  let quoted: AskedQuestion[] = [];
  let isBound = false;
  let rest = "";
  for (const [index, { quote, own }] of passagesOf(text).entries()) {
    const shown = quote && index < MAX_QUOTES ? questionsShownIn(quote, asked) : [];
    if (shown.length > 0 || startsWithQuestion(quote)) {
      quoted = shown;
      // A quoted question that the thread no longer holds still keeps its answer from any other.
      isBound = shown.length <= 1;
    }
    if (!isBound) rest += own;
    else if (own.trim()) belowQuotes.push(...quoted);
  }
  const numbered = numbersCarried(rest).flatMap(
    (number) => asked.findLast((each) => each.number === number) ?? [],
  );
  const named = [...belowQuotes, ...numbered, ...(YES_TO_ALL.test(rest) ? open : [])];
  if (named.length > 0) return [...new Set(named)].sort((a, b) => a.number - b.number);
  if (open.length !== 1 || !/[\p{L}\p{N}]/u.test(rest)) return [];
  const { command, asksToExplain } = readIntent(text);
  return command || asksToExplain ? [] : open;
}

/** Goes through a thread in order, and matches each reply with the questions that were asked before it. */
export function questionState(thread: readonly ThreadComment[]): QuestionState {
  const asked: AskedQuestion[] = [];
  const replies: Reply[] = [];
  let open: AskedQuestion[] = [];
  let takesReplies = false;
  for (const { kind, author, text, questions = [] } of thread) {
    if (kind === "questions") {
      asked.push(...questions);
      open = questions;
      takesReplies = true;
    } else if (kind === "ready" || kind === "plan") {
      open = [];
      // A numbered list below a plan is feedback on that plan.
      takesReplies &&= kind === "ready";
    } else if (kind === "person" && takesReplies) {
      const settled = settledBy(text, asked, open);
      replies.push({ author, text, questions: settled });
      open = open.filter((question) => !settled.some(({ text }) => text === question.text));
    }
  }
  return { open, replies };
}

/** One comment in which each answer stands below its quoted question, and so can settle no other. */
export function boundReply(answers: readonly Answer[]): string {
  const parts = answers.map(({ question, text }) => {
    const fence = openFence(text);
    const closed = fence ? `${text.trimEnd()}\n${fence}` : text.trimEnd();
    // An answer such as "> 5 MB" would be read as a quote.
    const answer = closed.replace(/^\s*>/, "\\>");
    return `${questionParagraph(question).replace(/^/gm, "> ")}\n\n${answer}`;
  });
  return parts.join("\n\n");
}
