// What the agents post, without the footer, and how their verdicts are read back.
import type { Blocker } from "../contracts/related.js";
import type { Author } from "../contracts/task.js";
import type { AskedQuestion } from "../contracts/verdict.js";
import { shortenToFit } from "../markdown/fit.js";
import { codeSpan, safeBlocks, safeLine, safeQuote, safeTitle } from "../markdown/safe.js";
import { criteriaIn, itemsUnder } from "../markdown/sections.js";
import { type Node, textOf } from "../markdown/tree.js";
import { AMENDED_LABEL, renderAmended } from "../plan/amendments.js";
import { parseSubtasks } from "../plan/parse-subtasks.js";
import { renderChanges, subtaskLine, subtaskWithFiles } from "../plan/render.js";
import { type PlanDocument, phaseIndex, type Subtask } from "../plan/schema.js";
import { questionList } from "../questions/list.js";
import { REVISE } from "../thread/commands.js";
import type { PersonEvent } from "../thread/events.js";
import { OPENINGS } from "../thread/openings.js";
import type { Workflow } from "./options.js";

const SUBTASKS_LABEL = "Sub-tasks";
const SHORTENED = "(Shortened: see the full plan.)";
const NOTES_LENGTH = 2000;
export const HOW_TO_REVISE = `To ask for changes, comment \`${REVISE}\` followed by your feedback.`;

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

function section(label: string, items: string[]): string | false {
  return items.length > 0 && `**${label}**\n\n${items.map((item) => `- ${item}`).join("\n")}`;
}

const answersSection = (answers: string): string => answers && `**Answers**\n\n${answers}`;

export function readyComment(
  { criteria, assumptions }: { criteria: string[]; assumptions: string[] },
  opening: "ready" | "clarified",
  answers: string,
): string {
  const numbered = criteria.map((text, index) => `AC-${index + 1}: ${safeLine(text)}`);
  return paragraphs(
    OPENINGS[opening],
    section("Acceptance criteria", numbered),
    section("Assumptions", assumptions.map(safeLine)),
    answersSection(answers),
  );
}

export function readReadyComment(blocks: Node[]): { criteria: string[]; assumptions: string[] } {
  return {
    criteria: criteriaIn(blocks),
    assumptions: itemsUnder(blocks, (line) => /^assumptions:?$/i.test(line)),
  };
}

export function questionsComment(questions: AskedQuestion[]): string {
  return paragraphs(
    `## ${OPENINGS.questions}`,
    "Before this task can be planned, please clarify:",
    questionList(questions),
    "Please respond in comments or update the task description.",
  );
}

/** For a reply that settles nothing without a model. */
export function hintComment(open: AskedQuestion[]): string {
  const numbers = open.map(({ number }) => number);
  return paragraphs(
    `${open.length > 1 ? "Questions" : "Question"} ${new Intl.ListFormat("en").format(numbers.map(String))} ${open.length > 1 ? "are" : "is"} still open. ` +
      "The agents have no model to read replies, so they go by the numbers in them. " +
      "What you wrote is kept, and will be passed on with the answers.",
    `Start each answer with its question's number, as in ${codeSpan(`${numbers[0]}: …`)}, or edit the description so that the gap is gone.`,
  );
}

export function invalidComment(reason: string): string {
  return paragraphs(
    `This task cannot be analysed. ${safeLine(reason)}`,
    "Edit its title or description, and it will be looked at again.",
  );
}

/** Enough of the plan to decide in the thread. It is shortened to `room`, and always ends in the branch. */
export function planComment(plan: PlanDocument, whereItIs: string, room: number): string {
  const subtasks = plan.subtasks.toSorted((a, b) => phaseIndex(a.id) - phaseIndex(b.id));
  const summary = (item: typeof subtaskLine): string =>
    paragraphs(
      OPENINGS.plan,
      renderChanges(plan),
      plan.amended && `**${AMENDED_LABEL}**\n\n${renderAmended(plan.amended)}`,
      safeBlocks(plan.overview),
      section(SUBTASKS_LABEL, subtasks.map(item)),
    );
  const notes = shortenToFit(safeBlocks(plan.notes), Math.min(NOTES_LENGTH, Math.floor(room / 3)), SHORTENED);
  const ending = paragraphs(
    notes && `**Risks, assumptions and notes**\n\n${notes}`,
    `**Branch:** ${codeSpan(plan.branch)}`,
    `The full plan is ${whereItIs}. ${HOW_TO_REVISE}`,
  );
  const left = room - ending.length - 2;
  const withFiles = summary(subtaskWithFiles);
  return paragraphs(
    withFiles.length <= left ? withFiles : shortenToFit(summary(subtaskLine), left, SHORTENED),
    ending,
  );
}

/** The sub-tasks that a plan comment lists. `undefined` when it was shortened. */
export function readPlanComment(blocks: Node[]): Subtask[] | undefined {
  const at = blocks.findIndex((block) => textOf(block).trim() === SUBTASKS_LABEL);
  const [list, next] = at < 0 ? [] : blocks.slice(at + 1);
  if (!list || (next && textOf(next).trim() === SHORTENED)) return undefined;
  return parseSubtasks([list]).subtasks;
}

/** The plan comment of a board without documents. The plan is everything below the first paragraph. */
export function wholePlanComment(markdown: string): string {
  return paragraphs(`${OPENINGS.plan} ${HOW_TO_REVISE}`, markdown);
}

export function planPartComment(piece: string, part: number, parts: number): string {
  return paragraphs(`**Plan, part ${part} of ${parts}**`, piece);
}

export function readBranchLine(text: string): string | undefined {
  return [...text.matchAll(/^(?:\*\*Branch:\*\* |## Branch Name\s+)`([^`\n]+)`/gm)].at(-1)?.[1];
}

/** Planned files that are no longer as the planner read them. */
export interface Drift {
  changed: string[];
  gone: string[];
}

/** What whoever builds a task must know before they start. */
export interface Caveats extends Drift {
  blockers: Blocker[];
}

/** People's comments, whole and with their authors. */
export function remarksSection(label: string, remarks: PersonEvent[]): string {
  const quotes = remarks.map(
    ({ comment, text }) => `${safeLine(comment.author.name)} wrote:\n\n${safeQuote(text)}`,
  );
  return quotes.length > 0 ? paragraphs(`**${label}**`, ...quotes) : "";
}

interface Approved {
  plan: PlanDocument;
  /** Absent when a tag approved. */
  approver: Author | undefined;
  remarks: PersonEvent[];
  answers: string;
  /** How the plan differs from the one that was posted, as lines of safe Markdown. */
  differences: string[];
  /** Why some commands did not count, as safe Markdown. */
  refusals: string;
}

/** People's comments come last, because only they can be too long for the board. The brief has them whole. */
export function closingComment(
  { plan, approver, remarks, answers, differences, refusals }: Approved,
  { gone, changed, blockers }: Caveats,
): string {
  const approval = approver ? `Approved by ${safeLine(approver.name)}.` : "Approved with a tag on the board.";
  return paragraphs(
    OPENINGS.closing,
    `${approval} The sub-tasks are in the description, and the branch is ${codeSpan(plan.branch)}.`,
    refusals,
    section(
      "Blocked by",
      blockers.map(({ key, title }) => safeTitle(title === undefined ? key : `${key}: ${title}`)),
    ),
    section("This plan differs from the one that was posted", differences),
    section("Check these files first", [
      ...gone.map((path) => `${codeSpan(path)} is gone.`),
      ...changed.map((path) => `${codeSpan(path)} has changed since the plan was written.`),
    ]),
    remarksSection("The team also wrote this since the plan, and the sub-tasks may not reflect it", remarks),
    answersSection(answers),
  );
}

export function pauseComment(reason: string, { tags }: Workflow, room: number): string {
  const ending = `To resume, remove the ${codeSpan(tags.paused)} tag.`;
  const explanation = paragraphs("The agents have paused work on this task.", reason);
  return paragraphs(shortenToFit(explanation, room - ending.length - 2, "(Shortened.)"), ending);
}
