import type { Brief } from "../contracts/agent.js";
import { MAX_VERDICT_CRITERIA, type Verdict } from "../contracts/verdict.js";
import { criteriaWrittenIn, eachItem } from "../markdown/sections.js";
import { shareIn, stemsOf } from "../markdown/words.js";

/** A question, a blank to fill in, or a form's box such as "I have searched the issues". */
const NOT_A_CRITERION = /[?？]$|\b(?:TB[DCA]|TODO)\b|^I(?: have|.ve| agree| confirm) /;
const SHARE_KEPT = 0.6;

/** Whether a text has most of a criterion's words, and half of those that set it apart from the other criteria. */
function keeps(text: Set<string>, criterion: Set<string>, others: Set<string>[]): boolean {
  const distinctive = [...criterion].filter((stem) => !others.some((other) => other.has(stem)));
  return shareIn(criterion, text) >= SHARE_KEPT && shareIn(new Set(distinctive), text) >= 0.5;
}

/** Whether a text lacks one of a criterion's numbers, and has one in its place that nobody wrote. */
function changesNumber(text: Set<string>, criterion: Set<string>, written: Set<string>): boolean {
  const hasOtherNumber = (stems: Set<string>, than: Set<string>): boolean =>
    [...stems].some((stem) => /\d/.test(stem) && !than.has(stem));
  return hasOtherNumber(criterion, text) && hasOtherNumber(text, written);
}

/**
 * Gives an error for each criterion that the author listed and a Ready verdict leaves out.
 * A criterion may be reworded or joined to another. Once people have commented, an assumption may name it instead.
 */
export function findDroppedCriteria(verdict: Verdict, { task, thread }: Brief): string[] {
  if (verdict.verdict !== "ready") return [];
  const mayBeWithdrawn = thread.some(({ kind }) => kind === "person");
  const texts = [...verdict.criteria, ...(mayBeWithdrawn ? verdict.assumptions : [])].map(stemsOf);
  // A verdict may group nested items as it likes, so each is looked for on its own.
  const listed = criteriaWrittenIn(task.description, eachItem)
    .slice(0, MAX_VERDICT_CRITERIA)
    .filter((text) => !NOT_A_CRITERION.test(text))
    .map((text) => ({ text, stems: stemsOf(text.slice(0, 700)) }));
  const written = stemsOf([task.title, task.description, ...thread.map(({ text }) => text)].join("\n"));
  const remedy = mayBeWithdrawn
    ? "Keep it in their words or, if a comment withdrew it, quote it in an assumption"
    : "Keep it in their words";
  return listed.flatMap((criterion) => {
    const others = listed.filter((other) => other !== criterion).map(({ stems }) => stems);
    const { stems } = criterion;
    if (texts.some((text) => keeps(text, stems, others) && !changesNumber(text, stems, written))) return [];
    return `A criterion of the author's is missing. ${remedy}: ${criterion.text.slice(0, 700)}`;
  });
}
