// The Answers section of a verdict, a plan, a hand-over and a brief.
import { safeLine, safeQuote } from "../markdown/safe.js";
import { questionParagraph } from "./list.js";
import { questionsShownIn, type Reply } from "./replies.js";

function renderReply({ author, text, questions }: Reply): string {
  const repeated = questionsShownIn(text, questions);
  return [
    ...questions.filter((question) => !repeated.includes(question)).map(questionParagraph),
    `${safeLine(author)} ${questions.length > 0 ? "answered" : "also wrote"}:`,
    safeQuote(text),
  ].join("\n\n");
}

/** Each reply whole, below the questions that it settles. The heading is the caller's. Empty without replies. */
export function renderAnswers(replies: readonly Reply[]): string {
  return replies.map(renderReply).join("\n\n");
}
