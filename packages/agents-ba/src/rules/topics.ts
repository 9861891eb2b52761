import type { Question } from "@joan-agents/core";
import { quotesIn } from "../text/inline.js";
import { wordsOf } from "../text/words.js";

/** Each question starts with its topic's label. The thread is the only state, so that is how it is known again. */
const LABELS = {
  outcome: "Acceptance criteria",
  example: "Example",
  symptom: "What happens",
  steps: "Steps",
  template: "Template",
  placeholder: "Placeholder",
  decision: "Open question",
  vague: "Wording",
  scope: "Scope",
  edge: "Edge case",
  audience: "Audience",
} as const;

/** What a question is about. `other` is a question that a model or another agent asked. */
export type Topic = keyof typeof LABELS | "other";

/** Something that a task leaves unsaid, with the question that asks for it. */
export interface Gap extends Question {
  topic: Topic;
  /** Whether this alone keeps the task from being ready. */
  blocks?: boolean;
}

/** Builds a gap and its question. */
export function gap(topic: keyof typeof LABELS, text: string, suggestion?: string | null): Gap {
  return { topic, text: `${LABELS[topic]}: ${text}`, ...(suggestion && { suggestion }) };
}

/** The gap that an earlier question was about. */
export function gapOf(question: Question): Gap {
  const known = Object.entries(LABELS).find(([, label]) => question.text.startsWith(`${label}: `));
  return { ...question, topic: (known?.[0] as Topic | undefined) ?? "other" };
}

/** Whether a task can have several gaps of this topic, each about a passage of its own. */
export const isAboutPassage = (topic: Topic): boolean =>
  topic === "placeholder" || topic === "decision" || topic === "vague" || topic === "other";

/** Equal for two questions about the same thing, even after the title was edited or a tracker rewrote the text. */
export function keyOf({ topic, text }: Gap): string {
  if (!isAboutPassage(topic)) return topic;
  return `${topic} ${wordsOf(topic === "other" ? text : (quotesIn(text)[0] ?? text)).join(" ")}`;
}
