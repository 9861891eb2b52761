// A question keeps its number for life, so that a late reply can never land on another question.
import type { BriefComment } from "../contracts/agent.js";
import type { AskedQuestion, Question } from "../contracts/verdict.js";
import { safeLine } from "../markdown/safe.js";
import { parseInline, textOf, withoutIdLinks } from "../markdown/tree.js";

/** What these functions need of a comment. A list of them is in the order of the thread. */
export interface ThreadComment extends Pick<BriefComment, "kind" | "author" | "text"> {
  questions?: AskedQuestion[];
}

/** The letters, digits and signs of a text, which stay the same however a tracker rewrites its Markdown. */
export function wordingOf(markdown: string): string {
  const shown = parseInline(safeLine(withoutIdLinks(markdown))).map(textOf);
  return shown
    .join("")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}<>=+]/gu, "");
}

/** The question that each number stands for. Releases up to 0.2 numbered every list from 1, so the newest use counts. */
function questionsByNumber(thread: readonly ThreadComment[]): Map<number, AskedQuestion> {
  const asked = thread.flatMap(({ questions = [] }) => questions);
  return new Map(asked.map((question) => [question.number, question]));
}

/** Gives a question that was asked before its number again, and any other a number that was never used. */
export function numberQuestions(
  thread: readonly ThreadComment[],
  questions: readonly Question[],
): AskedQuestion[] {
  const current = questionsByNumber(thread);
  const stillInUse = thread
    .flatMap((comment) => comment.questions ?? [])
    .filter((question) => current.get(question.number) === question);
  const numbers = new Map(stillInUse.map(({ text, number }) => [wordingOf(text), number]));
  let highest = Math.max(0, ...current.keys());
  const numbered = new Map<number, AskedQuestion>();
  for (const question of questions) {
    const wording = wordingOf(question.text);
    const number = numbers.get(wording) ?? ++highest;
    numbers.set(wording, number);
    numbered.set(number, { ...question, number });
  }
  return [...numbered.values()].sort((a, b) => a.number - b.number);
}
