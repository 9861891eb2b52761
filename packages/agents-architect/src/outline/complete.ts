import type { RankedFile } from "@joan-agents/codebase";
import type { Criterion, PlanBrief, Subtask } from "@joan-agents/core";
import { isChore } from "@joan-agents/core/internal";
import { areExcerpts, designWork, natureOf, pointsAtTask } from "./nature.js";
import { append, type Draft, idsOf, inPhase, isAboutTests, type Phase } from "./subtasks.js";
import type { PlannedFile, Survey } from "./survey.js";
import { chunks, oneLine, sentence } from "./text.js";
import { startingPoint, toBuild, toTest } from "./wording.js";

/** With a TEST for each, this leaves a plan room for its revisions. */
const MAX_DEV_SUBTASKS = 15;
const MAX_COVERED = 60;

export const REGRESSION_TEST =
  "Add a regression test from the report that fails without the fix and passes with it.";

/** One DEV sub-task and its TEST. */
interface Piece {
  isFix: boolean;
  goal: string;
  criteria: Criterion[];
  target: RankedFile | undefined;
}

/** Adds what `subtasks` lack: sub-tasks for each criterion that none covers, and at least one DEV. A chore gets no TEST unasked. */
export async function complete(
  subtasks: Subtask[],
  brief: PlanBrief,
  survey: Survey,
  retired: readonly Subtask[] = [],
): Promise<void> {
  const add = (phase: Phase, draft: Draft): Subtask => append(subtasks, phase, draft, retired);
  const testFiles = async (devs: readonly Subtask[]): Promise<PlannedFile[]> => {
    const [source] = devs.flatMap(({ files }) => files);
    const file = source && (await survey.testFileFor(source.path));
    return file ? [file] : [];
  };
  const open = brief.criteria.filter(({ id }) => !subtasks.some(({ covers }) => covers.includes(id)));
  const behaviour = open.filter(({ text }) => !isAboutTests(text));
  const aboutTests = open.filter(({ text }) => isAboutTests(text));
  const hasDev = (): boolean => inPhase(subtasks, "DEV").length > 0;

  if (subtasks.length === 0) for (const text of designWork(brief)) add("DES", { text });

  for (const piece of await divide(behaviour, brief, survey, hasDev())) {
    // Where every criterion is about tests, the change is there to make those pass.
    const isForTests = piece.criteria.length === 0 && aboutTests.length > 0;
    const dev = add("DEV", {
      ...develop(piece, survey, !hasDev()),
      dependsOn: idsOf(inPhase(subtasks, "DES")),
      covers: idsOf(isForTests ? aboutTests.slice(0, MAX_COVERED) : piece.criteria),
    });
    // A fix's one criterion about tests, or a bare "Add tests", is asking for this very test.
    const [only, another] = aboutTests;
    const isAskedFor = only && !another && (piece.isFix || only.text.split(" ").length <= 3);
    if (isChore(brief.task.title) || (isForTests && !isAskedFor)) continue;
    add("TEST", {
      text: piece.isFix ? REGRESSION_TEST : toTest(piece.goal),
      dependsOn: [dev.id],
      files: await testFiles([dev]),
      covers: idsOf([...piece.criteria, ...(isAskedFor ? aboutTests.splice(0) : [])]),
    });
  }

  const devs = inPhase(subtasks, "DEV");
  for (const group of groupsOf(aboutTests, 5)) {
    const text = summaryOf(group);
    add("TEST", { text, dependsOn: idsOf(devs), files: await testFiles(devs), covers: idsOf(group) });
  }
}

async function divide(
  criteria: Criterion[],
  brief: PlanBrief,
  survey: Survey,
  hasDev: boolean,
): Promise<Piece[]> {
  const isFault = natureOf(brief) === "fault";
  // A few such criteria describe one change from several sides, and the title says best what it is.
  const isOneChange =
    criteria.length <= 3 &&
    (isFault ||
      areExcerpts(criteria, brief.task.description) ||
      criteria.some((each) => pointsAtTask(each, brief.task)));
  if (!hasDev && (isOneChange || criteria.length === 0)) {
    return [
      {
        isFix: isFault,
        goal: titleOf(brief.task),
        criteria,
        target: survey.target,
      },
    ];
  }
  const pieces: Piece[] = [];
  for (const group of groupsOf(criteria, MAX_DEV_SUBTASKS)) {
    const goal = group.every((each) => pointsAtTask(each, brief.task))
      ? titleOf(brief.task)
      : summaryOf(group);
    pieces.push({ isFix: false, goal, criteria: group, target: await survey.fileFor(goal) });
  }
  return pieces;
}

function develop({ isFix, goal, target }: Piece, { requested }: Survey, isFirst: boolean): Draft {
  // A file that the task asks for beats one that only shares its words.
  const changed = requested.length > 0 && !target?.named ? undefined : target;
  const created = requested.filter(({ path }) => isFirst || !changed || goal.includes(path));
  return {
    text: toBuild(goal, isFix) + startingPoint(goal, changed),
    files: changed ? [...created, { path: changed.path, action: "change" }] : created,
  };
}

function groupsOf(criteria: readonly Criterion[], most: number): Criterion[][] {
  return chunks(criteria, Math.min(MAX_COVERED, Math.ceil(criteria.length / most) || 1));
}

export function titleOf({ title }: { title: string }): string {
  return sentence(oneLine(title, 300) || "see the task");
}

export function summaryOf(group: readonly Criterion[]): string {
  const shown = group.slice(0, 4);
  const texts = shown.map(({ text }) => sentence(oneLine(text, Math.min(300, 720 / shown.length))));
  if (group.length > shown.length) texts.push(`And ${group.length - shown.length} more of the criteria.`);
  return texts.join(" ");
}
