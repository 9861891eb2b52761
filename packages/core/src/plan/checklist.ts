// Writes a plan's sub-tasks into a description. A later hand-over keeps what people added to the earlier checklist.
import { normalisedText } from "../markdown/normalised.js";
import { codeSpan } from "../markdown/safe.js";
import { openFence, parseBlocks, parseInline, splitLines, withoutIdLinks } from "../markdown/tree.js";
import {
  type Block,
  type ChecklistItem,
  findBlock,
  HEADING,
  separate,
  withoutBlock,
  workOf,
} from "./description-block.js";
import { renderPhases, subtaskLine } from "./render.js";
import { type PlanDocument, phaseIndex, type Subtask } from "./schema.js";

const DEPENDS = / ?\(depends:[^()]*\)/;

const workIn = (subtask: Subtask): string => workOf(parseInline(subtaskLine(subtask)));
const wordsOf = (markdown: string): string => normalisedText(parseBlocks(withoutIdLinks(markdown)));

/** Whether an item has a sub-task's words and no others. */
export const isAsPlanned = (item: ChecklistItem, subtask: Subtask): boolean => item.work === workIn(subtask);

/**
 * The checklist item that stands for each sub-task. It goes by words, because a revision can renumber, and by id among
 * items with the same words. An item that goes on after those words has a person's note, unless a plan worded it so.
 */
export function matchItems(
  subtasks: Subtask[],
  items: ChecklistItem[],
  planned: Subtask[] = [],
): Map<Subtask, ChecklistItem> {
  const plannedWork = new Set(planned.map(workIn));
  const matches = new Map<Subtask, ChecklistItem>();
  const free = new Set(items);
  const tests: ((item: ChecklistItem, work: string, id: string) => boolean)[] = [
    (item, work, id) => item.work === work && item.id === id,
    (item, work) => item.work === work,
    (item, work) => item.work.startsWith(work) && !plannedWork.has(item.work),
  ];
  const longestFirst = subtasks
    .map((subtask) => ({ subtask, work: workIn(subtask) }))
    .sort((a, b) => b.work.length - a.work.length);
  for (const test of tests) {
    for (const { subtask, work } of longestFirst) {
      const item = !matches.has(subtask) && [...free].find((each) => test(each, work, subtask.id));
      if (!item) continue;
      matches.set(subtask, item);
      free.delete(item);
    }
  }
  return matches;
}

/** One line of the new checklist, with the item of the earlier one that it carries on. */
interface Row {
  id: string;
  line: string;
  earlier?: ChecklistItem;
}

/** The plan's sub-tasks, and then each earlier item that a person added, reworded, ticked or wrote notes under. */
function rowsOf(
  { subtasks }: PlanDocument,
  items: ChecklistItem[],
  lines: string[],
  planned: Subtask[],
): Row[] {
  const asWritten = (item: ChecklistItem, id: string): string =>
    withoutIdLinks(lines[item.line] ?? "")
      .trimEnd()
      .replace(/^.*?\] */, `- [${item.ticked ? "x" : " "}] `)
      .replace(/(?:DES|DEV|TEST)\\?-\d+/i, id);
  const matches = matchItems(subtasks, items, planned);
  const rows = subtasks.map((subtask): Row => {
    const earlier = matches.get(subtask);
    const text = subtaskLine(subtask);
    const line =
      earlier && !isAsPlanned(earlier, subtask)
        ? asWritten(earlier, subtask.id).replace(DEPENDS, "") + (DEPENDS.exec(text)?.[0] ?? "")
        : `- [${earlier?.ticked ? "x" : " "}] ${text}`;
    return { id: subtask.id, line, earlier };
  });

  const plannedWork = new Set(planned.map(workIn));
  for (const item of items) {
    const isUntouched = plannedWork.has(item.work) && !item.ticked && notesUnder(item, lines).length === 0;
    if (isUntouched || rows.some(({ earlier }) => earlier === item)) continue;
    const taken = [...rows, ...items].filter(({ id }) => phaseIndex(id) === phaseIndex(item.id));
    const next = 1 + Math.max(...taken.map(({ id }) => Number(id.replace(/\D+/, ""))));
    const id = rows.some((row) => row.id === item.id) ? item.id.replace(/\d+/, `${next}`) : item.id;
    rows.push({ id, line: asWritten(item, id), earlier: item });
  }
  return rows;
}

/** The numbers of the indented lines right below an item. */
function notesUnder({ line, end }: ChecklistItem, lines: string[]): number[] {
  const notes: number[] = [];
  for (let at = line + 1; at < end && /^[ \t]+\S/.test(lines[at] ?? ""); at++) notes.push(at);
  return notes;
}

function render(branch: string, rows: Row[]): string {
  const phases = renderPhases(
    rows,
    ({ name }) => `### ${name}`,
    ({ line }) => line,
  );
  return ["---", `## ${HEADING}`, `**Branch:** ${codeSpan(branch)}`, ...phases].join("\n\n");
}

/** What must follow `text` for a rule to stand alone: not in its code, and not underlining its last line. */
function gapAfter(text: string): string {
  if (!text) return "";
  const fence = openFence(text);
  if (fence) return `${text.endsWith("\n") ? "" : "\n"}${fence}\n\n`;
  return /\n\r?\n$/.test(text) ? "" : text.endsWith("\n") ? "\n" : "\n\n";
}

/** Whatever people wrote between the block's lines follows the new checklist. */
function replaceBlock(description: string, block: Block, checklist: string): string {
  const [before, , rest] = separate(description, block);
  const gapBeforeRest = !rest ? "" : /^\r?\n/.test(rest) ? "\n" : "\n\n";
  return before + gapAfter(before) + checklist + gapBeforeRest + rest;
}

/** Appends the checklist, or brings it up to date. `planned` are the sub-tasks of all plans that were posted. */
export function withChecklist(description: string, plan: PlanDocument, planned: Subtask[]): string {
  const block = findBlock(description);
  const lines = splitLines(description);
  const rows = rowsOf(plan, block?.items ?? [], lines, planned);
  const checklist = render(plan.branch, rows);
  if (!block) return description + gapAfter(description) + checklist;
  if (wordsOf(separate(description, block)[1]) === wordsOf(checklist)) return description;

  const notesOf = ({ earlier }: Row): number[] => (earlier ? notesUnder(earlier, lines) : []);
  const annotated = rows.map((row) => ({
    ...row,
    line: [row.line, ...notesOf(row).map((at) => lines[at]?.replace(/\r?\n$/, ""))].join("\n"),
  }));
  const withNotes = { ...block, lines: new Set([...block.lines, ...rows.flatMap(notesOf)]) };
  const result = replaceBlock(description, withNotes, render(plan.branch, annotated));
  // Notes are part of the requirements, so they stay under their sub-tasks only if that leaves them in their order.
  const isSame = wordsOf(withoutBlock(result)) === wordsOf(withoutBlock(description));
  return isSame ? result : replaceBlock(description, block, checklist);
}
