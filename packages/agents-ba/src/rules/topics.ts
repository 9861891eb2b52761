import type { Question } from "@joan-agents/core";
import { quotesIn } from "../text/inline.js";
import { wordsOf } from "../text/words.js";

/** Each question starts with its topic's label. The thread is the only state, so that is how it is known again. */
const LABELS = {
  outcome: "Acceptance criteria",
  symptom: "What happens",
  steps: "Steps",
  template: "Template",
  placeholder: "Placeholder",
  decision: "Open question",
  vague: "Wording",
} as const;

/** Labels that stored threads may hold. An answer to such a question counts, but it is not asked again. */
const RETIRED = /^(?:Scope|Edge case|Audience): /;

/** What a question is about. `other` is a question that a model or another agent asked. */
type Topic = keyof typeof LABELS | "retired" | "other";

/** Something that a task leaves unsaid, with the question that asks for it. */
export interface Gap extends Question {
  topic: Topic;
  /** The whole sentence that the question quotes. Unknown for a question that was read back from the thread. */
  passage?: string;
}

/** Builds a gap and its question. */
export function gap(topic: keyof typeof LABELS, text: string, more: Partial<Gap> = {}): Gap {
  return { topic, text: `${LABELS[topic]}: ${text}`, ...more };
}

/** The gap that an earlier question was about. */
export function gapOf(question: Question): Gap {
  const text = question.text.replace(/^Example: /, `${LABELS.outcome}: `);
  const known = Object.entries(LABELS).find(([, label]) => text.startsWith(`${label}: `))?.[0];
  return { ...question, topic: (known as Topic | undefined) ?? (RETIRED.test(text) ? "retired" : "other") };
}

/** Equal for two questions about the same thing, even after the title was edited or a tracker rewrote the text. */
export function keyOf({ topic, text }: Gap): string {
  if (topic === "other" || topic === "retired") return wordsOf(text).join(" ");
  const isAboutPassage = topic === "placeholder" || topic === "decision" || topic === "vague";
  return isAboutPassage ? `${topic} ${wordsOf(quotesIn(text)[0] ?? text).join(" ")}` : topic;
}
