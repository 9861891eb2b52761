import type { Answer, AskedQuestion, Question } from "@joan-agents/core";

/** What was typed, by the text of its question. */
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

export function rowsOf(questions: AskedQuestion[], answers: Answers): Row[] {
  const typed = new Map(Object.entries(answers));
  const asked = questions.map((it) => ({ ...it, answer: typed.get(it.text) ?? "" }));
  for (const { text } of questions) typed.delete(text);
  return [...asked, ...[...typed].map(([text, answer]) => ({ text, answer }))];
}

/** The rows that were filled in, each with its question. */
export function answersOf(rows: Row[]): Answer[] {
  return rows.flatMap(({ answer, ...question }) => (answer.trim() ? { question, text: answer } : []));
}
