// An outline cannot understand feedback. It keeps each comment whole, and acts only on a line such as `drop DEV-2`.
import type { BriefComment, Subtask } from "@joan-agents/core";
import { parseBlocks, splitLines } from "@joan-agents/core/markdown";
import { reviewerNote } from "./prose.js";
import { inPhase, remove } from "./subtasks.js";
import { listOf } from "./text.js";

const OPENING_COMMAND = /^\s*@(?:revise|approve)-plan(?![\w-])[:,.]?[ \t]*/i;
const DROP = /^drop ((?:DES|DEV|TEST)-\d{1,4})$/i;

export const asksForRevision = ({ text }: BriefComment): boolean => /@revise-plan\b/i.test(text);

/** The ids in the `drop` lines of a text. A line in a quote, a list or code is not the writer's own request. */
function idsToDrop(text: string): string[] {
  return parseBlocks(text)
    .flatMap(({ type, source }) => (type === "paragraph" ? source.split("\n") : []))
    .flatMap((line) => DROP.exec(line.replace(OPENING_COMMAND, "").trim())?.[1]?.toUpperCase() ?? []);
}

/** Removes a sub-task unless the plan needs it, and says what happened. */
function drop(id: string, subtasks: Subtask[]): string {
  const leaving = subtasks.find((subtask) => subtask.id === id);
  if (!leaving) return `There is no ${id} to drop.`;
  const rest = subtasks.filter((subtask) => subtask !== leaving);
  const notCoveredBy = (some: Subtask[]): string[] =>
    leaving.covers.filter((criterion) => !some.some(({ covers }) => covers.includes(criterion)));
  if (inPhase(rest, "DEV").length === 0 || notCoveredBy(rest).length > 0)
    return `Kept ${id}: a plan needs a DEV sub-task, and a sub-task for each criterion.`;

  remove(subtasks, leaving);
  // An outline never withdraws a criterion, so the reviewer is told when nothing builds one any more.
  const unbuilt = id.startsWith("DEV") ? notCoveredBy(inPhase(rest, "DEV")) : [];
  const caveat =
    unbuilt.length > 0 ? ` The task still asks for ${listOf(unbuilt)}: edit it to withdraw that.` : "";
  return `Removed ${id}, as asked.${caveat}`;
}

/** Drops the sub-tasks that the team's comments name, and returns what else they wrote as notes for the plan. */
export function applyFeedback(
  comments: readonly BriefComment[],
  subtasks: Subtask[],
  report: (change: string) => void,
): string[] {
  const notes: string[] = [];
  for (const { kind, trusted, author, text } of comments) {
    if (kind !== "person" || !trusted) continue;
    const ids = idsToDrop(text);
    for (const id of new Set(ids)) report(drop(id, subtasks));
    const feedback = text.replace(OPENING_COMMAND, "").trim();
    const lines = splitLines(feedback).filter((line) => line.trim());
    if (lines.length > ids.length) notes.push(reviewerNote(author, feedback));
  }
  if (notes.length > 0)
    report(
      "Without a model, the sub-tasks cannot follow feedback, so it is kept whole as a reviewer's note.",
    );
  return notes;
}
