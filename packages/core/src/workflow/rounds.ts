import type { Question } from "../contracts/verdict.js";
import { shareIn, stemsOf } from "../markdown/words.js";
import { readQuestionsComment } from "./comments.js";
import type { TaskState } from "./state.js";

/** Whether a round settled something: fewer questions follow it, or one of its own is not asked again in any words. */
function settled(asked: Question[], next: Question[]): boolean {
  const again = next.map(({ text }) => stemsOf(text));
  const isOpen = ({ text }: Question): boolean => {
    const stems = stemsOf(text);
    return again.some((other) => Math.max(shareIn(stems, other), shareIn(other, stems)) > 0.5);
  };
  return next.length < asked.length || !asked.every(isOpen);
}

/** The rounds of questions that settled nothing, given what would be asked next. */
export function fruitlessRounds({ sincePause }: TaskState, next: Question[]): number {
  const rounds = sincePause.verdicts
    .filter(({ type }) => type !== "ready")
    .map(({ type, blocks }) => (type === "questions" ? readQuestionsComment(blocks) : []));
  return rounds.filter((asked, index) => !settled(asked, rounds[index + 1] ?? next)).length;
}
