import type { Question } from "@joan-agents/core";

/** What was typed, by the text of its question. An answer so stays with its question, whatever number that gets. */
type Answers = Record<string, string>;

export interface UnsentAnswers {
  answers: Answers;
  idempotencyKey: string;
}

/** A question with its field. One that has an answer and is no longer asked has no `number`. */
export interface Row extends Question {
  number?: number;
  answer: string;
}

export function rowsOf(questions: Question[], answers: Answers): Row[] {
  const typed = new Map(Object.entries(answers));
  const asked = questions.map((it, at) => ({ ...it, number: at + 1, answer: typed.get(it.text) ?? "" }));
  for (const { text } of questions) typed.delete(text);
  return [...asked, ...[...typed].map(([text, answer]) => ({ text, answer }))];
}

/** One comment. Answers without a number quote their question, and go first, so that none reads as part of another. */
export function commentOf(rows: Row[]): string {
  const lines = rows
    .filter(({ answer }) => answer.trim())
    .toSorted((a, b) => (a.number ?? 0) - (b.number ?? 0))
    .map(({ number, text, suggestion, answer }) => {
      if (!number) return `> ${text}\n\n${answer.trim()}`;
      if (answer.trim() === suggestion) return `${number}: yes`;
      // A list or a block of code is only one at the start of a line.
      return `${number}:${answer.trim().includes("\n") ? "\n\n" : " "}${answer.trim()}`;
    });
  return lines.join("\n\n");
}
