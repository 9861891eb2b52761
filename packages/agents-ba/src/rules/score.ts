import { isQuestion } from "../text/words.js";
import type { ParsedTask } from "./task.js";
import { isUnsure } from "./vague.js";

/** How much a task gives a developer to go on, from 0 to 1: the mean of four signals. Nothing in it is fitted. */
export function evidenceOf({ title, lines, sentences, listed, hasCode }: ParsedTask): number {
  const texts = [title, ...sentences.map(({ text }) => text)];
  const hasSection = (name: string): boolean =>
    lines.some(({ section, form }) => section === name && form !== "label");
  const statesResult =
    listed.length > 0 ||
    hasSection("expected") ||
    texts.some((text) => /\b(?:should|must|shall)\b/i.test(text));
  const showsExample = hasCode || hasSection("steps");
  const isExact = hasCode || texts.some((text) => /[\p{N}"“`]/u.test(text));
  const certainty = 1 / (1 + texts.filter((text) => isQuestion(text) || isUnsure(text)).length);
  return (Number(statesResult) + Number(showsExample) + Number(isExact) + certainty) / 4;
}
