import type { BriefComment, Subtask } from "@joan-agents/core";
import { append, inPhase, isAboutTests, MAX_TEXT_LENGTH } from "./subtasks.js";
import type { Survey } from "./survey.js";
import { listOf, oneLine, sentence } from "./text.js";

const COMMAND = /@(?:revise|approve)-plan\b[:,]?/gi;
const BULLET = /^[ \t]{0,8}(?:[-*+]|\d{1,2}[.)])[ \t]+/m;
const SUBTASK_ID = /\b(?:DES|DEV|TEST)-\d{1,4}\b/gi;
const REMOVAL =
  /^(?:please )?(?:drop|remove|delete|skip) (?:(?:DES|DEV|TEST)-\d{1,4}[, ]{0,2}(?:and )?){1,20}(?:$|[.;:(-]|as |because |since |it |we |please)/i;

const MAX_POINT_LENGTH = 600;
/** Below the limit of a plan, so that removals never leave it without room for a DEV and a TEST. */
const MAX_SUBTASKS = 58;

export const asksForRevision = ({ text }: BriefComment): boolean => /@revise-plan\b/i.test(text);

/** What the comments ask for: one point for each comment, or for each item of a list. */
export function pointsOf(comments: readonly BriefComment[]): string[] {
  const points = comments
    .filter(({ kind, trusted }) => kind === "person" && trusted)
    .flatMap((comment) => {
      const text = comment.text.replace(/^ {0,3}>.*$/gm, "");
      const said = text.replace(COMMAND, " ").trim();
      // Without the command, an approval or a few words of thanks ask for nothing.
      const isRemark = /@approve-plan\b/i.test(text) || said.length < 15;
      return isRemark && !asksForRevision(comment) ? [] : said.split(BULLET).flatMap(splitOffTests);
    })
    .map((point) => oneLine(point, MAX_POINT_LENGTH))
    .filter((point) => /\p{L}/u.test(point) && !/^.{0,40}:$|^please\W*$/i.test(point));
  return [...new Set(points)];
}

/** A sentence that asks for tests is a point of its own, since it belongs in another phase. */
function splitOffTests(point: string): string[] {
  const sentences = point.split(/(?<=[.!?])\s(?=\p{Lu})/u);
  return [sentences.filter((each) => !isAboutTests(each)).join(" "), ...sentences.filter(isAboutTests)];
}

/** Takes a sub-task out. What depended on it now depends on what it needed. */
export function remove(subtasks: Subtask[], gone: Subtask): void {
  subtasks.splice(subtasks.indexOf(gone), 1);
  for (const subtask of subtasks) {
    subtask.dependsOn = subtask.dependsOn.flatMap((id) => (id === gone.id ? gone.dependsOn : [id]));
  }
}

/** Works one point into the sub-tasks and says how. `undefined` when the plan has no room left for it. */
export async function applyPoint(
  point: string,
  subtasks: Subtask[],
  survey: Survey,
  retired: readonly Subtask[],
): Promise<string | undefined> {
  const quoted = `“${point}”`;
  const holder = subtasks.find(({ text }) => text.includes(quoted));
  if (holder) return `${holder.id} already holds ${quoted}.`;

  const ids = new Set(point.match(SUBTASK_ID)?.map((id) => id.toUpperCase()));
  const named = subtasks.filter(({ id }) => ids.has(id));
  const names = listOf(named.map(({ id }) => id));
  const isRemoval = named.length > 0 && REMOVAL.test(point);
  if (isRemoval && canSpare(subtasks, named)) {
    for (const subtask of named) remove(subtasks, subtask);
    return `Removed ${names}, as asked.`;
  }

  const note = ` From the review: ${quoted}`;
  if (named.length > 0 && named.every(({ text }) => text.length + note.length < MAX_TEXT_LENGTH)) {
    for (const subtask of named) subtask.text = sentence(subtask.text) + note;
    return isRemoval
      ? `Kept ${names} and noted the request there: a plan needs a DEV, a TEST, and a sub-task for each criterion.`
      : `Added the feedback to ${names}: ${quoted}`;
  }
  if (subtasks.length >= MAX_SUBTASKS) return undefined;

  const devs = inPhase(subtasks, "DEV");
  const phase = isAboutTests(point) ? "TEST" : "DEV";
  const path = (await survey.fileFor(point))?.path;
  const file =
    path && (phase === "TEST" ? await survey.testFileFor(path) : ({ path, action: "change" } as const));
  const dependsOn = (phase === "TEST" ? devs : devs.slice(0, 1)).map(({ id }) => id);
  const added = append(subtasks, phase, { text: note.trim(), dependsOn, files: file ? [file] : [] }, retired);
  if (phase === "DEV") inPhase(subtasks, "TEST").at(-1)?.dependsOn.push(added.id);
  return `Added ${added.id} for ${quoted}`;
}

function canSpare(subtasks: readonly Subtask[], named: readonly Subtask[]): boolean {
  const rest = subtasks.filter((subtask) => !named.includes(subtask));
  const covered = new Set(rest.flatMap(({ covers }) => covers));
  return (
    inPhase(rest, "DEV").length > 0 &&
    inPhase(rest, "TEST").length > 0 &&
    named.every(({ covers }) => covers.every((id) => covered.has(id)))
  );
}
