import { InputError } from "../errors.js";
import { withoutSpace } from "../markdown/normalised.js";
import { CHECKBOX, isList, leadOf, type Node, parseBlocks, splitLines, textOf } from "../markdown/tree.js";
import { subtaskIdOf } from "./parse-subtasks.js";
import { PHASES, phaseIndex } from "./schema.js";

export const HEADING = "Implementation Plan";

/** A sub-task as the checklist has it. */
export interface ChecklistItem {
  id: string;
  /** Its first line without the box, as plain text. */
  text: string;
  work: string;
  ticked: boolean;
  /** Its place among the description's lines. */
  line: number;
  /** The line after the last of the notes that are nested under it. */
  end: number;
}

/** The hand-over block, as lines of a description. What a person wrote between them is not part of it. */
export interface Block {
  lines: Set<number>;
  branch: string;
  items: ChecklistItem[];
}

/** What a sub-task's line asks for: its phase and its words, without its number or what it depends on. */
export function workOf(inline: Node[]): string {
  const [line = ""] = inline.map(textOf).join("").split("\n");
  return withoutSpace(
    line
      .replace(CHECKBOX, "")
      .replace(/-\d+/, "")
      .replace(/\(depends:[^()]*\)/, ""),
  );
}

const isHeading = (node: Node | undefined, text: string): boolean =>
  node?.type === "heading" && textOf(node).trim() === text;

/** The id of an item as the block writes it: with a box, and in this phase. */
function ownIdOf(item: Node, phase: number): string | undefined {
  const id = subtaskIdOf(leadOf(item));
  return id && phaseIndex(id) === phase && CHECKBOX.test(textOf(item)) ? id : undefined;
}

/** The block that starts at a heading. It has each phase and id once, so a second one is a person's. */
function blockAt(nodes: Node[], at: number): Block | undefined {
  const [rule, heading, branch] = [nodes[at - 1], nodes[at], nodes[at + 1]];
  if (!isHeading(heading, HEADING) || branch?.type !== "paragraph") return undefined;
  if (!textOf(branch).startsWith("Branch:")) return undefined;

  const [, name = ""] = /^Branch:\s*(\S*)/.exec(textOf(branch)) ?? [];
  const block: Block = { lines: new Set([branch.lines[0]]), branch: name, items: [] };
  const own = (node: Node | undefined): void => {
    const [start, end] = node?.lines ?? [0, 0];
    for (let line = start; line < end; line++) block.lines.add(line);
  };
  if (rule?.type === "hr") own(rule);
  own(heading);
  const ids = new Set<string>();
  let phase = -1;
  for (let index = at + 2; index < nodes.length; index++) {
    const node = nodes[index] as Node;
    if (node.type === "heading" || node.type === "hr") {
      const next = PHASES.findIndex(({ name }) => isHeading(node, name));
      if (next <= phase) break;
      phase = next;
      own(node);
    }
    for (const item of isList(node) ? node.children : []) {
      const id = ownIdOf(item, phase);
      if (!id || ids.has(id)) continue;
      ids.add(id);
      // Only the first line: what a person types right below the list would be read as part of the last item.
      const [line, end] = item.lines;
      const [first = ""] = textOf(item).split("\n");
      const text = first.replace(CHECKBOX, "");
      block.lines.add(line);
      block.items.push({ id, text, work: workOf(leadOf(item)), ticked: /^\[x\]/i.test(first), line, end });
    }
  }
  return ids.size > 0 ? block : undefined;
}

export function findBlock(description: string, select = (nodes: Node[]): Node[] => nodes): Block | undefined {
  if (!description.includes(HEADING)) return undefined;
  const nodes = select(parseBlocks(description));
  const last = nodes.findLastIndex((_, at) => blockAt(nodes, at));
  return blockAt(nodes, last);
}

/** Leaves out what a person wrote between the heading and the branch. */
function withoutLeadingNotes(nodes: Node[]): Node[] {
  let isLeading = false;
  return nodes.filter((node) => {
    if (node.type === "heading") isLeading = isHeading(node, HEADING);
    else if (textOf(node).startsWith("Branch:")) isLeading = false;
    return node.type === "heading" || !isLeading;
  });
}

/** The branch and the sub-tasks that were handed over. It is more lenient than `withoutBlock`, on which stored fingerprints depend. */
export const checklistOf = (description: string): Omit<Block, "lines"> | undefined =>
  findBlock(description, withoutLeadingNotes);

/** The items that a user named. Throws an `InputError` for one that the checklist lacks. */
export function findItems(
  { key, description }: { key: string; description: string },
  ids: string[],
): ChecklistItem[] {
  const items = checklistOf(description)?.items;
  if (!items)
    throw new InputError(
      `${key} has no checklist to tick. It gets one when its plan is approved and handed over.`,
    );
  const known = `Its sub-tasks are ${items.map(({ id }) => id).join(", ")}.`;
  const wanted = ids.flatMap((id) => id.split(/[\s,]+/)).filter(Boolean);
  if (wanted.length === 0) throw new InputError(`Name a sub-task of ${key}. ${known}`);
  const found = wanted.map((id) => {
    const item = items.find((each) => each.id === id.toUpperCase());
    if (item) return item;
    throw new InputError(`${key} has no sub-task "${id}". ${known}`);
  });
  return [...new Set(found)];
}

/** Every other byte stays, the escapes that a tracker has put round the box among them. */
export function withTicks(description: string, items: ChecklistItem[]): string {
  const lines = items.flatMap(({ ticked, line }) => (ticked ? [] : line));
  return splitLines(description)
    .map((text, index) => (lines.includes(index) ? text.replace(/\[ ?(?=\\?\])/, "[x") : text))
    .join("");
}

/** The text before the block, the block, and all else that people wrote in or after it. */
export function separate(description: string, block: Block): [before: string, ours: string, rest: string] {
  const lines = splitLines(description);
  const first = lines.findIndex((_, index) => block.lines.has(index));
  const last = lines.findLastIndex((_, index) => block.lines.has(index));
  const isGap = (index: number): boolean =>
    index < last && block.lines.has(index - 1) && !lines[index]?.trim();
  const isOurs = (index: number): boolean => block.lines.has(index) || isGap(index);
  return [
    lines.slice(0, first).join(""),
    lines.filter((_, index) => index >= first && isOurs(index)).join(""),
    lines.filter((_, index) => index > first && !isOurs(index)).join(""),
  ];
}

/** What people wrote. */
export function withoutBlock(description: string): string {
  const block = findBlock(description);
  if (!block) return description;
  const [before, , rest] = separate(description, block);
  const text = before + rest;
  // Not `trimEnd`: to Markdown, a no-break space is text.
  let end = text.length;
  while (/[ \t\r\n]/.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** Whether a plan was handed over here, by us or by Joan's prompt-based agents. */
export function hasPlanHeading(description: string): boolean {
  return parseBlocks(description).some((node) => isHeading(node, HEADING));
}
