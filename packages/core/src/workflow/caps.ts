import type { Question } from "../contracts/verdict.js";
import { shareIn, stemsOf } from "../markdown/words.js";
import { after, newest, type Thread } from "../thread/thread.js";
import { readQuestionsComment } from "./comments.js";
import { wasSentBack } from "./sent-back.js";

/** Caps count from the newest pause notice, so that resuming a task grants a fresh try. */
function sincePause(thread: Thread): Thread {
  return after(thread, newest(thread, "pause"));
}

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
export function fruitlessRounds(thread: Thread, next: Question[]): number {
  const rounds = sincePause(thread)
    .filter(({ kind }) => kind === "questions" || kind === "invalid")
    .map(({ kind, blocks }) => (kind === "questions" ? readQuestionsComment(blocks) : []));
  return rounds.filter((asked, index) => !settled(asked, rounds[index + 1] ?? next)).length;
}

/** The first plan, then its revisions. A hand-over ends the series, unless it was sent back. */
export function plansOf(thread: Thread): Thread {
  const end = thread.findLast((entry) => entry.kind === "closing" && !wasSentBack(thread, entry));
  return after(thread, end).filter(({ kind }) => kind === "plan");
}

export function planRevisions(thread: Thread): number {
  const revisions = new Set(plansOf(thread).slice(1));
  return sincePause(thread).filter((entry) => revisions.has(entry)).length;
}

/** What a task's spend is counted under. */
export function budgetAccount(taskId: string, thread: Thread): string {
  const pause = newest(thread, "pause");
  return pause ? `${taskId}@${pause.comment.id}` : taskId;
}
