// The text of an outline's sub-tasks. It quotes the criteria or the title, and never rewords them.
import type { RankedFile } from "@joan-agents/codebase";
import type { Criterion, PlanBrief } from "@joan-agents/core";
import { isChore, questionState, wordingOf } from "@joan-agents/core/internal";
import { code, oneLine, sentence } from "./text.js";

/** Whether a criterion is the one that the rules analyst writes when the author listed none. */
export const pointsAtTask = ({ text }: Criterion): boolean => /\bthe task describes\b/.test(text);

export function titleOf({ title }: { title: string }): string {
  return sentence(oneLine(title, 300) || "see the task");
}

/** Criteria on one line that fits a sub-task. The plan lists them in full above its sub-tasks. */
export function summaryOf(criteria: readonly Criterion[]): string {
  const shown = criteria.slice(0, 4);
  const texts = shown.map(({ text }) => sentence(oneLine(text, 720 / shown.length)));
  if (criteria.length > shown.length)
    texts.push(`And ${criteria.length - shown.length} more of the criteria.`);
  return texts.join(" ");
}

const quoted = (goal: string): string => `“${goal.replace(/[.。]$/, "")}”.`;

export const devText = (goal: string): string => (isChore(goal) ? goal : `Implement ${quoted(goal)}`);

export const testText = (goal: string): string => `Add tests for ${quoted(goal)}`;

/** A sentence that names the answered questions which quote these criteria, since an answer never changes their words. */
export function answersTo(criteria: readonly Criterion[], thread: PlanBrief["thread"]): string {
  const wordings = criteria.map(({ text }) => wordingOf(text)).filter(Boolean);
  const numbers = questionState(thread)
    .replies.flatMap(({ questions }) => questions)
    .filter(({ text }) => wordings.some((wording) => wordingOf(text).includes(wording)))
    .map(({ number }) => number);
  return numbers.length > 0
    ? ` See the answer to question ${[...new Set(numbers)].slice(0, 5).join(", ")}.`
    : "";
}

/** A sentence that says where to start, if the goal names one of the file's definitions. */
export function startingPoint(goal: string, file: RankedFile | undefined): string {
  const words = new Set(goal.match(/[\w$]+/g));
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, "");
  // "Cart total" names `cartTotal`.
  const isNamed = (name: string): boolean =>
    words.has(name) || (/^[a-z]+[A-Z_]/.test(name) && letters(goal).includes(letters(name)));
  const symbol = file?.named && file.symbols.find((each) => isNamed(each.split(".").at(-1) ?? ""));
  return symbol ? ` Start at ${code(oneLine(symbol, 100))}.` : "";
}

/** A sub-task's text without the words that this or an earlier release put around its goal. */
export function goalOf(text: string): string {
  return text
    .replace(/ Start at `[^`]{1,100}`\.$/, "")
    .replace(/ See the answer to question [\d, ]{1,30}\.$/, "")
    .replace(/^(?:Fix:|Implement|Make sure that|Test that|Add tests for) /, "");
}
