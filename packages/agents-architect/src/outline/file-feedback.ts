import { posix } from "node:path";
import { fileKind } from "@joan-agents/codebase";
import type { Subtask } from "@joan-agents/core";
import { inPhase, MAX_FILES } from "./subtasks.js";
import type { PlannedFile, Survey } from "./survey.js";
import { code, listOf } from "./text.js";
import { withoutStartingPoint } from "./wording.js";

const PATH = /(?<![\w./:-])[\w.@/-]{1,300}(?:\.[a-z]\w{0,5}|\/\w+)(?![\w/-])/gi;
const REJECTED_BEFORE =
  /\b(?:not|never|don.t|instead of|rather than|leave|drop|remove|forget|from)(?: (?:in|touch|change|edit|use|the file))? `?$/i;
const REJECTED_AFTER =
  /^`? (?:is (?:the )?(?:wrong|not|unrelated)|isn.t|has nothing|(?:should|must)(?: not|n.t))/i;
const CORRECTS =
  /\b(?:wrong|instead|rather|belongs?|lives?|goes|right (?:file|place)|(?:is|it.s|are|be) (?:\w+ )?in|(?:file|place) is|use|look (?:at|in)|start)\b/i;
const ADDS = /\b(?:also|too|as well)\b/i;

/** The files that a point of feedback asks for, and those that it rules out. */
interface Paths {
  wanted: PlannedFile[];
  rejected: string[];
}

/** Reads the paths in a point. A bare name counts when only one file has it. */
export async function pathsIn(point: string, survey: Survey): Promise<Paths> {
  const paths: Paths = { wanted: [], rejected: [] };
  for (const { 0: written, index } of [...point.matchAll(PATH)].slice(0, MAX_FILES)) {
    const file = await survey.fileAt(posix.normalize(written));
    if (!file) continue;
    const isRejected =
      REJECTED_BEFORE.test(point.slice(0, index)) || REJECTED_AFTER.test(point.slice(index + written.length));
    if (isRejected) paths.rejected.push(file.path);
    else paths.wanted.push(file);
  }
  return paths;
}

const pathsOf = ({ files }: Subtask): string[] => files.map(({ path }) => path);

/** The sub-tasks that a correction is meant for when it names none: those on the first one's file, or on no file. */
function firstGuess(phase: Subtask[]): Subtask[] {
  const guess = phase[0]?.files[0]?.path;
  return phase.filter(({ files }) => files.length === 0 || files[0]?.path === guess);
}

/** Corrects the files of the `named` sub-tasks, or of those that the paths fit. Says what changed, if anything. */
export async function correctFiles(
  point: string,
  { wanted, rejected }: Paths,
  named: Subtask[],
  subtasks: Subtask[],
  survey: Survey,
): Promise<string | undefined> {
  const before = new Map(subtasks.map((subtask) => [subtask, pathsOf(subtask).join()]));
  const hasChanged = (subtask: Subtask): boolean => before.get(subtask) !== pathsOf(subtask).join();
  const isBare = point.replace(PATH, "").split(" ").length <= 3;
  const replaces = !ADDS.test(point) && (isBare || CORRECTS.test(point));
  const mistaken = (named.length > 0 ? named : subtasks).filter((each) =>
    pathsOf(each).some((path) => rejected.includes(path)),
  );
  for (const subtask of mistaken)
    subtask.files = subtask.files.filter(({ path }) => !rejected.includes(path));

  const give = (subtask: Subtask, files: PlannedFile[], keep: boolean): void => {
    const kept = keep ? subtask.files.filter(({ path }) => !files.some((file) => file.path === path)) : [];
    subtask.files = [...kept, ...files].slice(0, MAX_FILES);
  };
  const tests = wanted.filter(({ path }) => fileKind(path) === "test");
  for (const [phase, files] of [
    ["DEV", wanted.filter((file) => !tests.includes(file))],
    ["TEST", tests],
  ] as const) {
    if (files.length === 0) continue;
    const guessed = firstGuess(inPhase(subtasks, phase)).slice(0, replaces ? undefined : 1);
    const meant =
      [inPhase(named, phase), inPhase(mistaken, phase), guessed].find(({ length }) => length > 0) ?? [];
    for (const subtask of meant) give(subtask, files, !replaces || mistaken.includes(subtask));
  }

  // A test follows the code that it tests, when that has moved.
  for (const dev of inPhase(subtasks, "DEV")) {
    const [source] = pathsOf(dev);
    if (!hasChanged(dev) || before.get(dev)?.split(",")[0] === source) continue;
    dev.text = withoutStartingPoint(dev.text);
    const file = source && (await survey.testFileFor(source));
    for (const test of inPhase(subtasks, "TEST"))
      if (tests.length === 0 && test.dependsOn[0] === dev.id) test.files = file ? [file] : [];
  }

  const changed = subtasks.filter(hasChanged);
  const now = [...new Set(changed.flatMap(pathsOf))].map(code);
  return changed.length > 0
    ? `Corrected the files of ${listOf(changed.map(({ id }) => id))}: now ${listOf(now) || "none"}.`
    : undefined;
}
