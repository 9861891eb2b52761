import type { RankedFile } from "@joan-agents/codebase";
import type { Criterion, PlanBrief, Subtask } from "@joan-agents/core";
import { isChore } from "@joan-agents/core/internal";
import { append, idsOf, inPhase } from "./subtasks.js";
import type { Survey } from "./survey.js";
import { chunks } from "./text.js";
import { answersTo, devText, pointsAtTask, startingPoint, summaryOf, testText, titleOf } from "./wording.js";

/** With a TEST for each, this leaves a plan room for its revisions. */
const MAX_DEV_SUBTASKS = 15;

/** What one DEV sub-task and its TEST are about. */
interface Work {
  goal: string;
  criteria: Criterion[];
  target: RankedFile | undefined;
}

/**
 * Adds a DEV and a TEST sub-task for each criterion that no sub-task covers, and leaves at least one DEV. A chore
 * gets no TEST. The ids of `retired` are not used again.
 */
export async function coverCriteria(
  subtasks: Subtask[],
  brief: PlanBrief,
  survey: Survey,
  retired: readonly Subtask[] = [],
): Promise<void> {
  const hasDev = (): boolean => inPhase(subtasks, "DEV").length > 0;
  const uncovered = brief.criteria.filter(({ id }) => !subtasks.some(({ covers }) => covers.includes(id)));
  const isOneChange =
    !hasDev() && (uncovered.length === 0 || (uncovered.length <= 3 && uncovered.some(pointsAtTask)));
  const work = isOneChange
    ? [{ goal: titleOf(brief.task), criteria: uncovered, target: survey.target }]
    : await divide(uncovered, brief, survey);

  for (const { goal, criteria, target } of work) {
    // A file that the task asks for beats one that only shares its words.
    const changed = survey.requested.length > 0 && !target?.named ? undefined : target;
    const files = survey.requested.filter(({ path }) => !hasDev() || !changed || goal.includes(path));
    if (changed) files.push({ path: changed.path, action: "change" });
    const covers = idsOf(criteria);
    const text = devText(goal) + answersTo(criteria, brief.thread) + startingPoint(goal, changed);
    const dev = append(
      subtasks,
      "DEV",
      { text, files, covers, dependsOn: idsOf(inPhase(subtasks, "DES")) },
      retired,
    );
    if (isChore(brief.task.title)) continue;

    const testFile = files[0] && (await survey.testFileFor(files[0].path));
    const test = { text: testText(goal), files: testFile ? [testFile] : [], covers, dependsOn: [dev.id] };
    append(subtasks, "TEST", test, retired);
  }
}

function divide(criteria: Criterion[], { task }: PlanBrief, survey: Survey): Promise<Work[]> {
  const groups = chunks(criteria, Math.ceil(criteria.length / MAX_DEV_SUBTASKS) || 1);
  // Searches that start together share one look at which files have changed.
  return Promise.all(
    groups.map(async (group) => {
      const goal = group.every(pointsAtTask) ? titleOf(task) : summaryOf(group);
      return { goal, criteria: group, target: await survey.fileFor(goal) };
    }),
  );
}
