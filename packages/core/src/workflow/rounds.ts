import type { Question } from "../contracts/verdict.js";
import { shareIn, stemsOf } from "../markdown/words.js";
import { readQuestions } from "../questions/list.js";
import { wordingOf } from "../questions/numbers.js";
import type { TaskState } from "./state.js";

/** Whether a round settled something: fewer questions follow it, or one of its own is not asked again in any words. */
function settled(asked: Question[], next: Question[], byRules: boolean): boolean {
  // The rules ask again in the same words, and their different questions share most of theirs.
  if (byRules)
    return asked.some(({ text }) => !next.some((other) => wordingOf(other.text) === wordingOf(text)));
  const again = next.map(({ text }) => stemsOf(text));
  const isOpen = ({ text }: Question): boolean => {
    const stems = stemsOf(text);
    return again.some((other) => Math.max(shareIn(stems, other), shareIn(other, stems)) > 0.5);
  };
  return next.length < asked.length || !asked.every(isOpen);
}

/** The rounds of questions that settled nothing, given what would be asked next. */
export function roundsWithoutProgress({ sincePause }: TaskState, next: Question[]): number {
  const rounds = sincePause.verdicts
    .filter(({ type }) => type !== "ready")
    .map(({ type, blocks, method }) => ({
      asked: type === "questions" ? readQuestions(blocks) : [],
      method,
    }));
  return rounds.filter(
    ({ asked, method }, index) => !settled(asked, rounds[index + 1]?.asked ?? next, method === "rules"),
  ).length;
}
