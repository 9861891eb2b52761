// How questions are shown in a comment, and how they are read back from it.
import type { Answer, AskedQuestion } from "../contracts/verdict.js";
import { safeLine, writeInline } from "../markdown/safe.js";
import { isList, leadOf, type Node, textOf } from "../markdown/tree.js";

const SUGGESTION_LABEL = "Suggested answer:";

/** Stands for the number of a question that is no longer shown anywhere. */
const NO_NUMBER = "Earlier question";

/** Whether a text starts as a `questionParagraph` does. */
export const startsWithQuestion = (markdown: string): boolean =>
  new RegExp(String.raw`^[*_]{2}(?:\d{1,4}|${NO_NUMBER})\\?\.[*_]{2}`).test(markdown);

/** One question as a paragraph. Its number is bold text, which Markdown does not renumber as it would a list's. */
export function questionParagraph({ number, text, suggestion }: Answer["question"]): string {
  return `**${number ?? NO_NUMBER}.** ${safeLine(text)}${suggestion ? `\n${SUGGESTION_LABEL} ${safeLine(suggestion)}` : ""}`;
}

/** An ordinary numbered list when the numbers run from 1 without a gap, and otherwise a paragraph for each question. */
export function questionList(questions: readonly AskedQuestion[]): string {
  const paragraphs = questions.map(questionParagraph);
  if (questions.some(({ number }, index) => number !== index + 1)) return paragraphs.join("\n\n");
  return paragraphs.map((text) => text.replace(/^\*\*(\d+\.)\*\*/, "$1").replace("\n", "\n   ")).join("\n");
}

function readQuestion(number: number, inline: Node[]): AskedQuestion | [] {
  const line = writeInline(inline);
  const at = line.lastIndexOf(` ${SUGGESTION_LABEL} `);
  if (at < 0) return line ? { number, text: line } : [];
  return { number, text: line.slice(0, at), suggestion: line.slice(at + SUGGESTION_LABEL.length + 2) };
}

/** The questions of a comment that holds a `questionList`. */
export function readQuestions(blocks: Node[]): AskedQuestion[] {
  const paragraphs = blocks.flatMap(({ type, children: [first, ...rest] }) => {
    const isNumbered = type === "paragraph" && first?.type === "strong" && /^\d{1,4}\.$/.test(textOf(first));
    return isNumbered ? readQuestion(Number.parseInt(textOf(first), 10), rest) : [];
  });
  if (paragraphs.length > 0) return paragraphs;
  return (blocks.find(isList)?.children ?? []).flatMap((item, index) =>
    readQuestion(index + 1, leadOf(item)),
  );
}
