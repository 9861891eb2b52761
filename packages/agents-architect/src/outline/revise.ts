import type { Codebase } from "@joan-agents/codebase";
import type { Plan, PlanBrief, PlanDocument, Progress, Subtask } from "@joan-agents/core";
import { complete, REGRESSION_TEST, summaryOf, titleOf } from "./complete.js";
import { applyPoint, asksForRevision, pointsOf, remove } from "./feedback.js";
import { mend } from "./mend.js";
import { keepAdditions, withParagraphs, writeProse } from "./prose.js";
import { inPhase, MAX_FILES } from "./subtasks.js";
import type { Survey } from "./survey.js";
import { code, listOf, oneLine, sentence } from "./text.js";
import { goalOf } from "./wording.js";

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
  await complete(subtasks, brief, survey, retired);
  const added = subtasks.filter((subtask) => !kept.has(subtask)).map(({ id }) => id);
  if (subtasks.length > MAX_SUBTASKS) {
    earlier = undefined;
    subtasks = [];
    await complete(subtasks, brief, survey);
  }
  if (!earlier) {
    const why = plan ? "had no room for the new criteria" : "could not be read";
    changes.unshift(
      `The earlier plan ${why}, so this one starts afresh, without any edits to that document.`,
    );
  } else if (added.length > 0) report(`Added ${listOf(added)} for what no sub-task covered.`);
  if (requirementsChanged) followBestFile(subtasks, survey, report);

  const notes: string[] = [];
  let movedFiles = false;
  for (const point of pointsOf(earlier ? feedback : [...brief.thread.filter(asksForRevision), ...feedback])) {
    const effect = await applyPoint(point, subtasks, survey, earlier ? retired : []);
    report(effect.change ?? `An outline cannot act on this, so it is kept as a reviewer's note: “${point}”`);
    if (effect.isNote && !earlier?.notes.includes(`“${point}”`)) notes.push(`Reviewer's note: “${point}”`);
    movedFiles ||= effect.movedFiles === true;
  }

  subtasks = await mend(subtasks, brief.criteria, codebase, survey.files, report);
  const fresh = writeProse(brief, survey, subtasks);
  const prose = !earlier
    ? fresh
    : requirementsChanged || movedFiles
      ? keepAdditions(fresh, earlier)
      : earlier;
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

/** The earlier sub-tasks, less those for requirements that have gone. A criterion is known by its text. */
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
