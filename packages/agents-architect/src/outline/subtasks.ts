import type { Criterion, PlanBrief, Subtask } from "@joan-agents/core";
import { designWork, natureOf } from "./nature.js";
import type { PlannedFile, Survey } from "./survey.js";
import { chunks, code, oneLine, sentence } from "./text.js";

export type Phase = "DES" | "DEV" | "TEST";

/** With a TEST for each, this leaves a plan room for its revisions. */
const MAX_DEV_SUBTASKS = 15;
const MAX_COVERED = 60;

const ABOUT_TESTS =
  /^\W{0,3}(?:(?:also|please|add|write|include|an?|the|new|more|unit|regression|integration|end-to-end|e2e|automated|existing|all|there is|there are) ){0,5}tests?\b|\bcovered by (?:an? )?(?:\w+ )?tests?\b/i;

/** Whether a criterion or a request asks for tests, and not for behaviour. */
export function isAboutTests(text: string): boolean {
  return ABOUT_TESTS.test(text);
}

export const inPhase = (subtasks: readonly Subtask[], phase: Phase): Subtask[] =>
  subtasks.filter(({ id }) => id.startsWith(`${phase}-`));

/** Appends a sub-task under the next id of its phase. No id in `retired` is used again. */
export function append(
  subtasks: Subtask[],
  phase: Phase,
  fields: Pick<Subtask, "text"> & Partial<Omit<Subtask, "id">>,
  retired: readonly Subtask[] = [],
): Subtask {
  const used = new Set([...subtasks, ...retired].map(({ id }) => id));
  let number = inPhase(subtasks, phase).length + 1;
  while (used.has(`${phase}-${number}`)) number++;
  const subtask = { id: `${phase}-${number}`, dependsOn: [], files: [], covers: [], ...fields };
  subtasks.push(subtask);
  return subtask;
}

/** Adds what `subtasks` lack: sub-tasks for each criterion that none covers, and at least one DEV and one TEST. */
export async function complete(
  subtasks: Subtask[],
  brief: PlanBrief,
  survey: Survey,
  retired: readonly Subtask[] = [],
): Promise<void> {
  const add = (phase: Phase, fields: Parameters<typeof append>[2]): Subtask =>
    append(subtasks, phase, fields, retired);
  const title = titleOf(brief.task);
  const isFault = natureOf(brief.task) === "fault";
  const isFresh = subtasks.length === 0;
  const open = brief.criteria.filter(({ id }) => !subtasks.some(({ covers }) => covers.includes(id)));
  const behaviour = open.filter(({ text }) => !isAboutTests(text));

  if (isFresh) for (const text of designWork(brief)) add("DES", { text });

  // What a fault's criteria describe is one repair, seen from several sides.
  const asOne = isFresh && isFault && behaviour.length <= 3;
  const size = Math.min(MAX_COVERED, Math.ceil(behaviour.length / MAX_DEV_SUBTASKS));
  const groups = asOne || behaviour.length === 0 ? [] : chunks(behaviour, size);
  if (groups.length === 0 && inPhase(subtasks, "DEV").length === 0) groups.push(behaviour);

  for (const group of groups) {
    const whole = asOne || group.length === 0;
    const goal = whole ? title : summaryOf(group);
    const target = whole ? survey.relevant[0] : await survey.fileFor(goal);
    const files: PlannedFile[] =
      target && !(survey.requested.length > 0 && !target.named)
        ? [{ path: target.path, action: "change" }]
        : [];
    const first = inPhase(subtasks, "DEV").length === 0;
    files.unshift(
      ...survey.requested.filter(({ path }) => first || files.length === 0 || goal.includes(path)),
    );
    const symbol =
      target?.named && files.some(({ path }) => path === target.path) ? target.symbols[0] : undefined;

    const verb = isFault && whole ? "Fix" : "Implement";
    const lead = new RegExp(`^${verb}\\b`, "i").test(goal) ? goal : `${verb}: ${goal}`;
    const covers = group.map(({ id }) => id);
    const dev = add("DEV", {
      text: symbol ? `${lead} Start at ${code(oneLine(symbol, 100))}.` : lead,
      dependsOn: inPhase(subtasks, "DES").map(({ id }) => id),
      files,
      covers,
    });
    const testFile = files[0] && (await survey.testFileFor(files[0].path));
    add("TEST", {
      text: isFault && whole ? REGRESSION_TEST : `Test: ${goal}`,
      dependsOn: [dev.id],
      files: testFile ? [testFile] : [],
      covers: [...covers],
    });
  }

  const devs = inPhase(subtasks, "DEV");
  const source = devs.flatMap(({ files }) => files)[0];
  const testFile = source && (await survey.testFileFor(source.path));
  const wide = { dependsOn: devs.map(({ id }) => id), files: testFile ? [testFile] : [] };
  const aboutTests = open.filter(({ text }) => isAboutTests(text));
  const regression = subtasks.find(({ text }) => asOne && text === REGRESSION_TEST);
  if (regression && aboutTests.length === 1) regression.covers.push(...aboutTests.map(({ id }) => id));
  else {
    for (const group of chunks(aboutTests, Math.min(MAX_COVERED, Math.ceil(aboutTests.length / 5)) || 1)) {
      add("TEST", { ...wide, text: summaryOf(group), covers: group.map(({ id }) => id) });
    }
  }
  if (inPhase(subtasks, "TEST").length === 0) add("TEST", { ...wide, text: `Test: ${title}` });
}

export const REGRESSION_TEST =
  "Add a regression test from the report that fails without the fix and passes with it.";

export function titleOf({ title }: { title: string }): string {
  return sentence(oneLine(title, 300) || "see the task");
}

/** A sub-task's text without the words that `complete` puts around its goal. */
export function goalOf(text: string): string {
  return text.replace(/^(?:Fix|Implement|Test): /, "").replace(/ Start at `[^`]{1,100}`\.$/, "");
}

export function summaryOf(group: readonly Criterion[]): string {
  const shown = group.slice(0, 4);
  const texts = shown.map(({ text }) => sentence(oneLine(text, Math.min(300, 720 / shown.length))));
  if (group.length > shown.length) texts.push(`And ${group.length - shown.length} more of the criteria.`);
  return texts.join(" ");
}
