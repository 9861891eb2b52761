// The tasks of a Markdown document: its stories, checklists and tables, or failing those its sections or lists.

import { InputError } from "@joan-agents/core";
import { parser } from "@joan-agents/core/internal";
import { statusOf } from "./choices.js";
import { type Reading, type Row, readHeader } from "./columns.js";
import { paragraphs } from "./description.js";
import { findBlocks, findHeadedTasks, findSections, findStories, type Item } from "./markdown-blocks.js";
import { MARKDOWN_ITEMS, MARKDOWN_SYNTAX } from "./sources.js";
import { isFiller, noHeader } from "./table.js";
import { withPlainSpaces } from "./text.js";

const MAX_STORY_TITLE_LENGTH = 250;
const MAX_MARKDOWN_BYTES = 16 * 1024 * 1024;
/** The indentation and marks that make a line a heading, an item or a table's rule, and the end of a table's row. */
const STRUCTURE = /^(?:[^\p{L}\n]|(?<=\[)[xX])+|\|[^\p{L}\n|]+$/gmu;
const ITEM_HEADER = readHeader(
  ["item", "text below it", "checkbox"],
  { description: "text below it", status: "checkbox" },
  { ...MARKDOWN_ITEMS, columns: { title: "item" } },
);

/** Whether text has a checklist item or the rule under a table's header, or starts with a heading or a list. */
export const looksLikeMarkdown = (head: string): boolean =>
  /^[ \t]*(?:[-*+]|\d+[.)]) \[.?\]|^[ \t]*\|? ?:?-{2,}:? ?\||^\|[-: |]{3,}\|\s*$/m.test(head) ||
  /^(#{1,6} [^\n,;\t]*\r?\n|[-*+] |1\. |---\r?\n|<!--)/.test(head.trimStart());

function dedent(written: string[]): string {
  const lines = written.map((line) => line.replace(/^[\s\p{Cf}]+/u, withPlainSpaces));
  const indents = lines.filter((line) => line.trim()).map((line) => line.length - line.trimStart().length);
  const least = indents.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  return lines
    .map((line) => line.slice(least))
    .join("\n")
    .trim();
}

function statusOfItem({ box, title, heading }: Item): string {
  if (box !== undefined && MARKDOWN_SYNTAX.doneMarks.test(box)) return "done";
  if (/^~~[^~]+~~$/.test(title.trim())) return "deleted";
  if (box === undefined) return statusOf(heading) ?? "";
  // Tools disagree on other marks: `[-]` is "in progress" in Kiro, and "cancelled" in Obsidian.
  return box && `[${box}]`;
}

const isLegend = ({ box, heading }: Item): boolean => MARKDOWN_SYNTAX.legend.test(`${heading} [${box}]`);

const isCriteriaLabel = (line: string): boolean =>
  MARKDOWN_SYNTAX.itemCriteria.test(withPlainSpaces(line).replace(/\[[xX]\]/, ""));

/** Each line belongs to the innermost task around it. Boxes below a label for criteria are not tasks of their own. */
function readItems(items: Item[], lines: string[], owners: (object | undefined)[]): Row[] {
  const tasks: (Item & { depth: number })[] = [];
  const open: typeof tasks = [];
  for (const item of items) {
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= item.start) open.pop();
    const parent = open.at(-1);
    if (parent) {
      const before = lines.slice(Math.max(parent.start + 1, item.start - 100), item.start + 1);
      if (
        before.some(
          (line, at) => owners[item.start + 1 - before.length + at] === parent && isCriteriaLabel(line),
        )
      )
        continue;
    }
    const task = { ...item, depth: open.length };
    owners.fill(task, item.start, item.end);
    tasks.push(task);
    open.push(task);
  }
  return tasks.map((task) => {
    const body = lines
      .slice(task.start + 1, task.end)
      .filter((_, at) => owners[task.start + 1 + at] === task);
    const title = task.title.trim().replace(/^\*\*(.*?)\*\*|^~~([^~]*)~~$/, "$1$2");
    const text = paragraphs([task.isOptional ? "This task is optional." : "", dedent(body)]);
    return {
      line: task.start + 1,
      header: ITEM_HEADER,
      values: [title, text, statusOfItem(task)],
      depth: task.depth,
    };
  });
}

/** The rows of a Markdown document, in its order. A nested checkbox is a sub-task. */
export function readMarkdownRows(text: string, { map, warn }: Reading): Row[] {
  if (Buffer.byteLength(text) > MAX_MARKDOWN_BYTES) {
    throw new InputError("The file is larger than 16 MiB, the limit for Markdown. Split it.");
  }
  const lines = text.split("\n");
  const owners = new Array<object | undefined>(lines.length);
  const tokens = parser(true).parse(text.replace(STRUCTURE, withPlainSpaces), {});
  const { items, tables } = findBlocks(tokens);

  const sections = findSections(tokens, lines.length);
  const readSection = (story: (typeof sections)[number]): Row => {
    owners.fill(story, story.start, story.end);
    const body = lines.slice(story.bodyStart, story.end).join("\n").trim();
    const isOnlyNumbered = MARKDOWN_SYNTAX.numberedHeading.test(withPlainSpaces(story.title));
    const title =
      (isOnlyNumbered && MARKDOWN_SYNTAX.storyLine.exec(withPlainSpaces(body))?.[1]) || story.title;
    const values = [title.length > MAX_STORY_TITLE_LENGTH ? story.title : title, body, ""];
    return { line: story.start + 1, header: ITEM_HEADER, values, formerTitle: story.title };
  };
  const stories = findStories(sections).map(readSection);
  const boxes = items.filter((item) => item.box !== undefined && !owners[item.start] && !isLegend(item));
  let rows = [...stories, ...readItems(boxes, lines, owners)];
  for (const table of tables) {
    const [head, ...body] = table.rows;
    const header = readHeader(head?.cells.map((cell) => cell.replaceAll("*", "")) ?? [], map);
    if (owners[table.start] || header.columns.title.length === 0) continue;
    owners.fill(table, table.start, table.end);
    for (const { line, cells } of body)
      if (!isFiller(header, cells)) rows.push({ line, header, values: cells });
  }
  if (rows.length === 0 && tables[0]) throw noHeader([tables[0].rows[0]?.cells ?? []], map);
  if (rows.length === 0) rows = findHeadedTasks(sections, items).map(readSection);
  if (rows.length === 0)
    rows = readItems(
      items.filter(({ level }) => level === 1),
      lines,
      owners,
    );
  if (rows.length === 0) {
    throw new InputError('The Markdown has no checklist, list or table. Write each task as "- [ ] Title".');
  }

  const left = lines.flatMap((line, at) =>
    owners[at] || !/\p{L}/u.test(line) || /^#+\s/.test(line) ? [] : at + 1,
  );
  if (left.length > 0)
    warn(`Left out the text that is outside every task: ${left.length} of the lines, from line ${left[0]}.`);
  return rows.sort((a, b) => a.line - b.line);
}
