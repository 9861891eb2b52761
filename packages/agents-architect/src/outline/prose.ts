import type { RankedFile } from "@joan-agents/codebase";
import type { Plan, PlanBrief, Subtask } from "@joan-agents/core";
import { inPhase } from "./subtasks.js";
import type { Survey } from "./survey.js";
import { code, listOf, oneLine, sentence } from "./text.js";
import { titleOf } from "./wording.js";

type Prose = Pick<Plan, "overview" | "analysis" | "notes">;

/** How each paragraph that an outline writes begins. Any other paragraph is a reviewer's. */
const OPENINGS = {
  goal: "Goal:",
  caveat: "This is an outline",
  files: "Files that match the task",
  noFiles: "No file matches the task",
  tests: "Tests:",
  conventions: "Conventions:",
  command: "Running the tests:",
  assumptions: "Assumed in the analysis:",
};

const NOTE_OPENING = "Reviewer's note";
const MAX_PROSE_LENGTH = 20_000;
const SHORTENED = "… (Shortened: the comments on the task have the rest.)";

export function writeProse(brief: PlanBrief, survey: Survey, subtasks: readonly Subtask[]): Prose {
  const paragraphs = (...texts: (string | false)[]): string => texts.filter(Boolean).join("\n\n");
  const { relevant, conventions } = survey;
  const assumptions = brief.assumptions.slice(0, 20).map((text) => sentence(oneLine(text, 400)));
  return {
    overview: paragraphs(
      `${OPENINGS.goal} ${titleOf(brief.task)} ${whereToStart(survey, subtasks)}`,
      `${OPENINGS.caveat}, made without a model by matching the task's words to the code. It says where to start, not how to make the change.`,
    ),
    analysis: paragraphs(
      relevant.length > 0
        ? `${OPENINGS.files}, best first:\n\n${relevant.map(describeFile).join("\n")}`
        : `${OPENINGS.noFiles}${survey.files.size === 0 ? ": the repository is empty" : "'s words"}.`,
      describeTests(subtasks),
      conventions.length > 0 && `${OPENINGS.conventions} follow ${listOf(conventions.map(code))}.`,
    ),
    notes: paragraphs(
      `${OPENINGS.command} ${describeCommand(survey)}`,
      assumptions.length > 0 && `${OPENINGS.assumptions} ${assumptions.join(" ")}`,
    ),
  };
}

/** A reviewer's comment, whole. A plan's prose cannot hold a quote, so quoted lines keep their mark as text. */
export function reviewerNote(author: string, text: string): string {
  const marked = text.replace(/```[\s\S]*?```|^ {0,3}(>)/gm, (whole, mark) => (mark ? "\\>" : whole));
  return `${NOTE_OPENING} from ${oneLine(author, 100)}:\n\n${marked}`;
}

/** New prose, followed by what people added to the earlier prose. Everything from the first reviewer's note on stays. */
export function keepAdditions(fresh: Prose, earlier: Prose): Prose {
  const isOurs = (paragraph: string): boolean =>
    Object.values(OPENINGS).some((opening) => paragraph.startsWith(opening)) ||
    paragraph.split("\n").every((line) => /^[-*] `[^\n]{1,410}`: /.test(line));
  const merge = (key: keyof Prose): string => {
    const [before = "", ...notes] = earlier[key].split(new RegExp(`\\n\\n(?=${NOTE_OPENING})`));
    const added = before.split(/\n{2,}/).filter((paragraph) => !isOurs(paragraph));
    return withParagraphs(fresh[key], [...added, ...notes]);
  };
  return { overview: merge("overview"), analysis: merge("analysis"), notes: merge("notes") };
}

export function withParagraphs(text: string, paragraphs: readonly string[]): string {
  const all = [text, ...paragraphs].join("\n\n").trim();
  return all.length > MAX_PROSE_LENGTH ? all.slice(0, MAX_PROSE_LENGTH - SHORTENED.length) + SHORTENED : all;
}

function whereToStart({ relevant: [best] }: Survey, subtasks: readonly Subtask[]): string {
  const files = inPhase(subtasks, "DEV").flatMap((subtask) => subtask.files);
  const created = files.filter(({ action }) => action === "create").map(({ path }) => code(path));
  if (created.length > 0) return `The task asks for ${listOf(created.slice(0, 5))}, which will be new.`;
  if (files[0]) return `The work most likely starts in ${code(files[0].path)}.`;
  return best
    ? `The closest file is ${code(best.path)}, but only by its wording, so no sub-task names a file.`
    : "Nothing in the repository matches it, so whoever takes it must choose where the code goes.";
}

function describeFile({ path, reasons, symbols }: RankedFile): string {
  const others = symbols
    .slice(0, 2)
    .filter((symbol) => !reasons.some((reason) => reason.includes(code(symbol))));
  const pointer =
    others.length > 0 ? ` See ${listOf(others.map((symbol) => code(oneLine(symbol, 100))))}.` : "";
  return `- ${code(path)}: ${oneLine(reasons.join("; "), 600)}.${pointer}`;
}

function describeTests(subtasks: readonly Subtask[]): string | false {
  const files = inPhase(subtasks, "TEST").flatMap((subtask) => subtask.files);
  const fresh = new Set(files.filter(({ action }) => action === "create").map(({ path }) => path));
  const existing = new Set(files.map(({ path }) => path).filter((path) => !fresh.has(path)));
  const names = (paths: Set<string>): string => listOf([...paths].slice(0, 5).map(code));
  const advice = [
    existing.size > 0 && `extend ${names(existing)}`,
    fresh.size > 0 &&
      `no test file is named after the code to change, so ${names(fresh)} ${fresh.size > 1 ? "are guesses" : "is a guess"}: if that code is tested elsewhere, add to those tests instead`,
  ].filter(Boolean);
  return advice.length > 0 && `${OPENINGS.tests} ${advice.join("; ")}.`;
}

function describeCommand({ testCommand }: Survey): string {
  if (!testCommand) return "no test command was found in the repository's build files.";
  const { command, folder, source } = testCommand;
  return `${code(command)}${folder === "." ? "" : ` in ${code(folder)}`} (from ${code(source)}).`;
}
