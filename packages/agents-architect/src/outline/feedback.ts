import type { BriefComment, Subtask } from "@joan-agents/core";
import { correctFiles, pathsIn } from "./file-feedback.js";
import { idsIn, idsToRemove } from "./removal.js";
import { append, idsOf, inPhase, isAboutTests, MAX_TEXT_LENGTH } from "./subtasks.js";
import type { PlannedFile, Survey } from "./survey.js";
import { listOf, oneLine, sentence } from "./text.js";

const COMMAND = /@(?:revise|approve)-plan\b[:,]?/gi;
const BULLET = /^[ \t]{0,8}(?:[-*+]|\d{1,2}[.)])[ \t]+/m;

/** A request for more work. One for more of the plan, such as detail or an estimate, is none. */
const MORE_WORK =
  /^(?:(?:please|also|and),? ){0,3}(?:add|write|implement|create|build|support|handle|validate|document|test|cover) /i;
const ABOUT_PLAN =
  /\b(?:plan|outline|ticket|sub-?tasks|details?|estimates?|risks|reviewer|later|instead)\b|\?/i;

const MAX_POINT_LENGTH = 600;
/** Below the limit of a plan, so that removals never leave it without room for a DEV. */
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

/** What became of a point of feedback. */
interface Effect {
  /** What changed in the sub-tasks. */
  change?: string;
  /** Whether the sub-tasks do not hold all that the point says, so that it must be kept as a note. */
  isNote?: boolean;
  movedFiles?: boolean;
}

/** Works one point into the sub-tasks, as far as its form shows what it asks for. */
export async function applyPoint(
  point: string,
  subtasks: Subtask[],
  survey: Survey,
  retired: readonly Subtask[],
): Promise<Effect> {
  const quoted = `“${point}”`;
  const holder = subtasks.find(({ text }) => text.includes(quoted));
  if (holder) return { change: `${holder.id} already holds ${quoted}.` };

  const ids = idsIn(point);
  const named = subtasks.filter(({ id }) => ids.has(id));
  const names = listOf(named.map(({ id }) => id));
  const unwanted = idsToRemove(point);
  const leaving = named.filter(({ id }) => unwanted.has(id));
  if (leaving.length > 0) return { isNote: leaving.length < named.length, ...removeAll(subtasks, leaving) };

  const paths = await pathsIn(point, survey);
  const note = `From the review: ${quoted}`;
  const isWork =
    ids.size === 0 && MORE_WORK.test(point) && !ABOUT_PLAN.test(point) && paths.rejected.length === 0;
  if (isWork && subtasks.length < MAX_SUBTASKS) {
    const added = await addWork(note, point, paths.wanted, subtasks, survey, retired);
    return { change: `Added ${added.id} for ${quoted}` };
  }

  const change = await correctFiles(point, paths, named, subtasks, survey);
  if (change) return { change, isNote: true, movedFiles: true };
  if (named.length === 0 || named.some(({ text }) => text.length + note.length + 2 >= MAX_TEXT_LENGTH))
    return { isNote: true };
  for (const subtask of named) subtask.text = `${sentence(subtask.text)} ${note}`;
  return { change: `Added the feedback to ${names}: ${quoted}` };
}

async function addWork(
  text: string,
  point: string,
  wanted: PlannedFile[],
  subtasks: Subtask[],
  survey: Survey,
  retired: readonly Subtask[],
): Promise<Subtask> {
  const devs = idsOf(inPhase(subtasks, "DEV"));
  const source = wanted[0]?.path ?? (await survey.fileFor(point))?.path;
  if (isAboutTests(point)) {
    const file = source && (await survey.testFileFor(source));
    return append(subtasks, "TEST", { text, dependsOn: devs, files: file ? [file] : wanted }, retired);
  }
  const files: PlannedFile[] = wanted.length > 0 || !source ? wanted : [{ path: source, action: "change" }];
  const added = append(subtasks, "DEV", { text, dependsOn: devs.slice(0, 1), files }, retired);
  inPhase(subtasks, "TEST").at(-1)?.dependsOn.push(added.id);
  return added;
}

/** Rules never withdraw a criterion, so the reviewer is told of each that is left with no DEV sub-task. */
function removeAll(subtasks: Subtask[], leaving: readonly Subtask[]): Effect {
  const names = listOf(idsOf(leaving));
  if (!canSpare(subtasks, leaving))
    return {
      change: `Kept ${names}: a plan needs a DEV sub-task, and one for each criterion.`,
      isNote: true,
    };
  for (const subtask of leaving) remove(subtasks, subtask);
  const built = new Set(inPhase(subtasks, "DEV").flatMap(({ covers }) => covers));
  const unbuilt = inPhase(leaving, "DEV").flatMap(({ covers }) => covers.filter((id) => !built.has(id)));
  const caveat = ` The task still asks for ${listOf([...new Set(unbuilt)])}: edit it to withdraw that.`;
  return { change: `Removed ${names}, as asked.${unbuilt.length > 0 ? caveat : ""}` };
}

function canSpare(subtasks: readonly Subtask[], named: readonly Subtask[]): boolean {
  const rest = subtasks.filter((subtask) => !named.includes(subtask));
  const covered = new Set(rest.flatMap(({ covers }) => covers));
  return (
    inPhase(rest, "DEV").length > 0 && named.every(({ covers }) => covers.every((id) => covered.has(id)))
  );
}
