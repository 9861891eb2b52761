import type { Codebase } from "@joan-agents/codebase";
import type { BriefComment, Plan, PlanBrief, PlanDocument, Progress, Subtask } from "@joan-agents/core";
import { coverCriteria } from "./cover.js";
import { applyFeedback, asksForRevision } from "./feedback.js";
import { keepAdditions, withParagraphs, writeProse } from "./prose.js";
import { reconcile } from "./reconcile.js";
import { inPhase, MAX_FILES, remove } from "./subtasks.js";
import type { Survey } from "./survey.js";
import { code, listOf, oneLine, sentence } from "./text.js";
import { goalOf, summaryOf, titleOf } from "./wording.js";

/** Releases up to 0.2 wrote this sub-task for a bug. */
const REGRESSION_TEST =
  "Add a regression test from the report that fails without the fix and passes with it.";
const MAX_SUBTASKS = 60;

/** Changes the earlier plan as little as it can, so that earlier feedback and a reviewer's edits stay. */
export async function revise(
  brief: PlanBrief,
  { plan, feedback, requirementsChanged, progress }: NonNullable<PlanBrief["revision"]>,
  survey: Survey,
  codebase: Codebase,
): Promise<Plan> {
  const changes: string[] = requirementsChanged
    ? ["The requirements changed, so the files were looked up again."]
    : [];
  const report = (change: string): void => void changes.push(change);
  const retired = plan?.subtasks ?? [];

  let earlier = plan;
  let subtasks = earlier ? carryOver(earlier, brief, report) : [];
  const kept = new Set(subtasks);
  await coverCriteria(subtasks, brief, survey, retired);
  const added = subtasks.filter((subtask) => !kept.has(subtask)).map(({ id }) => id);
  if (subtasks.length > MAX_SUBTASKS) {
    earlier = undefined;
    subtasks = [];
    await coverCriteria(subtasks, brief, survey);
  }
  if (!earlier) {
    const why = plan ? "had no room for the new criteria" : "could not be read";
    changes.unshift(
      `The earlier plan ${why}, so this one starts afresh, without any edits to that document.`,
    );
  } else if (added.length > 0) report(`Added ${listOf(added)} for what no sub-task covered.`);
  if (requirementsChanged) followBestFile(subtasks, survey, report);

  // A plan that starts afresh has lost the notes of earlier revisions, so all requests are read again.
  const isNew = (comment: BriefComment): boolean => feedback.some(({ text }) => text === comment.text);
  const earlierRequests = earlier ? [] : brief.thread.filter((each) => asksForRevision(each) && !isNew(each));
  const notes = applyFeedback([...earlierRequests, ...feedback], subtasks, report);

  subtasks = await reconcile(subtasks, brief.criteria, codebase, survey.files, report);
  const fresh = writeProse(brief, survey, subtasks);
  const prose = earlier && requirementsChanged ? keepAdditions(fresh, earlier) : (earlier ?? fresh);
  if (changes.length === 0) report("Nothing: the request did not say what to change.");
  else if (requirementsChanged && changes.length === 1) report("The sub-tasks stay as they were.");
  if (progress) report(describeProgress(progress));
  return {
    overview: prose.overview || fresh.overview,
    analysis: prose.analysis || fresh.analysis,
    subtasks,
    notes: withParagraphs(prose.notes || fresh.notes, notes),
    changes: oneLine(changes.map((change) => sentence(oneLine(change, 240))).join(" "), 1000),
  };
}

function describeProgress({ ticked, branch }: Progress): string {
  const done =
    ticked.length > 0 ? `Ticked so far: ${listOf(ticked.map(({ id }) => id))}` : "Nothing is ticked yet";
  const paths = branch?.files.map(({ path }) => code(path)) ?? [];
  const named = paths.length > 4 ? [...paths.slice(0, 3), `${paths.length - 3} more files`] : paths;
  return paths.length > 0 ? `${done}. The branch already changes ${listOf(named)}.` : `${done}.`;
}

/** The earlier sub-tasks, without those whose criteria have gone. Criteria are matched by their text. */
function carryOver(earlier: PlanDocument, brief: PlanBrief, report: (change: string) => void): Subtask[] {
  const key = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}<>=+-]/gu, "");
  const currentId = (id: string): string[] => {
    const text = earlier.criteria.find((criterion) => criterion.id === id)?.text;
    const same = brief.criteria.filter((each) =>
      text === undefined ? each.id === id : key(each.text) === key(text),
    );
    return (same.some((each) => each.id === id) ? [id] : same.map((each) => each.id)).slice(0, 1);
  };
  const isRetitled = key(earlier.title) !== key(brief.task.title);
  const isGenerated = ({ text, covers }: Subtask): boolean => {
    const criteria = earlier.criteria.filter(({ id }) => covers.includes(id));
    const forms = (each: string): string[] => [key(each), key(goalOf(each))];
    const goals = [titleOf(earlier), summaryOf(criteria), REGRESSION_TEST].flatMap(forms);
    return goals.includes(key(goalOf(text)));
  };

  const subtasks = structuredClone(earlier.subtasks);
  const outdated = subtasks.filter((subtask) => {
    if (!brief.revision?.requirementsChanged) return false;
    if (subtask.covers.length === 0) return isRetitled && isGenerated(subtask);
    return subtask.covers.some((id) => currentId(id).length === 0);
  });
  const stale = outdated.filter(isGenerated);
  const edited = outdated.filter((subtask) => !stale.includes(subtask)).map(({ id }) => id);
  if (edited.length > 0)
    report(`Kept the edited ${listOf(edited)}, whose criteria have changed: please check.`);
  for (const subtask of stale) remove(subtasks, subtask);
  for (const subtask of subtasks) subtask.covers = subtask.covers.flatMap(currentId);
  if (stale.length > 0)
    report(`Removed ${listOf(stale.map(({ id }) => id))}, written for requirements that have changed.`);
  return subtasks;
}

function followBestFile(
  subtasks: Subtask[],
  { relevant: [best] }: Survey,
  report: (change: string) => void,
): void {
  const [first] = inPhase(subtasks, "DEV");
  const isPlanned = subtasks.some(({ files }) => files.some(({ path }) => path === best?.path));
  if (!best?.named || !first || isPlanned || first.files.length >= MAX_FILES) return;
  first.files.push({ path: best.path, action: "change" });
  report(`Added ${code(best.path)} to ${first.id}.`);
}
