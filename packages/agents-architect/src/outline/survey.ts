import { posix } from "node:path";
import { type Codebase, fileKind, type RankedFile } from "@joan-agents/codebase";
import type { PlanBrief, Subtask } from "@joan-agents/core";
import { findTestCommand, type TestCommand, textOf } from "./test-command.js";
import { existingTestFor, newTestFor, subjectOf } from "./test-files.js";
import { pointsAtTask } from "./wording.js";

type PlannedFile = Subtask["files"][number];

/** What the repository says about one task. */
export interface Survey {
  files: ReadonlySet<string>;
  /** The files worth naming, best first. */
  relevant: RankedFile[];
  /** The best of them that is a strong match. */
  target: RankedFile | undefined;
  /** Files that the task asks for by name, and that are not there yet. */
  requested: PlannedFile[];
  conventions: string[];
  testCommand: TestCommand | undefined;
  /** The file for one sub-task: `target`, unless its goal clearly names another. */
  fileFor(goal: string): Promise<RankedFile | undefined>;
  testFileFor(source: string): Promise<PlannedFile | undefined>;
}

const MAX_RELEVANT = 5;
/** A file that scores less than this share of the best is not worth a reader's time. */
const RELEVANT_SHARE = 0.75;
/** Tables of data match almost any task, above all a backlog export that lies in the repository. */
const TABLE = /\.(?:csv|tsv|jsonl|ndjson)$/i;
const NEW_FILE =
  /\b(?:new|create|add)\b[^.\n]{0,40}?[ `]((?:[\w.-]{1,60}\/){1,8}[\w-][\w.-]{0,60}\.[a-z]{1,5})\b/gi;

const wordsOf = (text: string): string[] =>
  text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .map((word) => word.replace(/s$/, ""));

/** Whether a text names the file, something that it defines, or what it is called. Sharing other words is not enough. */
function isStrongMatch({ named, path }: RankedFile, text: string): boolean {
  const words = new Set(wordsOf(text));
  return named || wordsOf(subjectOf(path)).every((word) => !word || words.has(word));
}

export async function survey({ task, thread, criteria }: PlanBrief, codebase: Codebase): Promise<Survey> {
  const paths = await codebase.listFiles();
  const files = new Set(paths);
  const answers = thread.filter(({ kind }) => kind === "person").map(({ text }) => text);
  const listed = criteria.filter((criterion) => !pointsAtTask(criterion));
  const body = [task.description.trim() || listed.map(({ text }) => text).join("\n"), ...answers].join(
    "\n\n",
  );

  const search = async (title: string, text = ""): Promise<RankedFile[]> =>
    (await codebase.rank({ title, description: text }, { top: 15 })).filter(
      ({ path, named }) =>
        path.length <= 400 && !["test", "generated"].includes(fileKind(path)) && (named || !TABLE.test(path)),
    );
  const ranked = await search(task.title, body);
  const relevant = ranked
    .filter(({ score }) => score >= (ranked[0]?.score ?? 0) * RELEVANT_SHARE)
    .slice(0, MAX_RELEVANT);

  const target = relevant.find((file) => isStrongMatch(file, task.title));

  const fitsAsNew = async (path: string): Promise<boolean> =>
    (paths.length === 0 || paths.some((each) => each.startsWith(`${path.split("/")[0]}/`))) &&
    codebase.canCreate(path);
  const requested: PlannedFile[] = [];
  const named = [...`${task.title}\n${task.description}`.matchAll(NEW_FILE)].map(([, path = ""]) => path);
  for (const path of [...new Set(named)].slice(0, MAX_RELEVANT)) {
    if (fileKind(path) !== "test" && (await fitsAsNew(path))) requested.push({ path, action: "create" });
  }

  return {
    files,
    relevant,
    target,
    requested,
    conventions: (await codebase.conventions({ maxCharacters: 200 })).map(({ path }) => path),
    testCommand: await findTestCommand(codebase, files, requested[0]?.path ?? relevant[0]?.path),

    async fileFor(goal) {
      const own = await search(goal);
      const spelledOut = own.find(({ path }) => goal.includes(posix.basename(path)));
      if (spelledOut) return spelledOut;
      const [first] = own;
      const main = own.find(({ path }) => path === target?.path);
      const isRelevant = ranked.slice(0, MAX_RELEVANT).some(({ path }) => path === first?.path);
      const standsOut = first && (main?.score ?? 0) < first.score * RELEVANT_SHARE;
      return standsOut && isRelevant && isStrongMatch(first, goal) ? first : target;
    },

    async testFileFor(source) {
      if (fileKind(source) !== "source") return undefined;
      const inline = source.endsWith(".rs") && (await textOf(codebase, source)).includes("#[cfg(test)]");
      const path = inline ? source : (existingTestFor(source, paths) ?? newTestFor(source, paths));
      if (path === undefined) return undefined;
      return { path, action: files.has(path) ? "change" : "create" };
    },
  };
}
