import { codeSpan } from "../markdown/safe.js";
import {
  isList,
  leadOf,
  listItems,
  type Node,
  openFence,
  parseBlocks,
  splitLines,
  textOf,
} from "../markdown/tree.js";
import { essence } from "../thread/fingerprint.js";
import { subtaskIdOf } from "./parse-subtasks.js";
import { renderPhases, subtaskLine } from "./render.js";
import { PHASES, type PlanDocument } from "./schema.js";

const HEADING = "Implementation Plan";

/** The hand-over block, as lines of a description. What a person wrote between them is not part of it. */
interface Block {
  lines: Set<number>;
  ticked: Set<string>;
}

const isHeading = (node: Node | undefined, text: string): boolean =>
  node?.type === "heading" && textOf(node).trim() === text;

function findBlock(description: string): Block | undefined {
  if (!description.includes(HEADING)) return undefined;
  const nodes = parseBlocks(description);
  const at = nodes.findLastIndex((node, index) => {
    const next = nodes[index + 1];
    return isHeading(node, HEADING) && next?.type === "paragraph" && textOf(next).startsWith("Branch:");
  });
  const [rule, heading, branch] = [nodes[at - 1], nodes[at], nodes[at + 1]];
  if (!heading || !branch) return undefined;

  const block: Block = { lines: new Set([branch.lines[0]]), ticked: new Set() };
  const own = ({ lines: [start, end] }: Node): void => {
    for (let line = start; line < end; line++) block.lines.add(line);
  };
  if (rule?.type === "hr") own(rule);
  own(heading);
  for (const node of nodes.slice(at + 2)) {
    if (PHASES.some(({ name }) => isHeading(node, name))) own(node);
    else if (node.type === "heading" || node.type === "hr") break;
    for (const item of isList(node) ? listItems([node]) : []) {
      const id = subtaskIdOf(leadOf(item));
      if (!id) continue;
      // Only the first line: what a person types right below the list would be read as part of the last item.
      block.lines.add(item.lines[0]);
      if (/^\[x\]/i.test(textOf(item))) block.ticked.add(id);
    }
  }
  return block;
}

/** The text before the block, the block, and all else that people wrote in or after it. */
function separate(description: string, block: Block): [before: string, ours: string, rest: string] {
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
  return (before + rest).trimEnd();
}

/** Whether a plan was handed over here, by us or by Joan's prompt-based agents. */
export function hasPlanHeading(description: string): boolean {
  return parseBlocks(description).some((node) => isHeading(node, HEADING));
}

function renderBlock({ branch, subtasks }: PlanDocument, ticked: ReadonlySet<string>): string {
  const phases = renderPhases(
    subtasks,
    ({ name }) => `### ${name}`,
    (subtask) => `- [${ticked.has(subtask.id) ? "x" : " "}] ${subtaskLine(subtask)}`,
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

/** Appends the block, or replaces it and keeps its ticks. Every other byte stays. */
export function withBlock(description: string, plan: PlanDocument): string {
  const block = findBlock(description);
  const rendered = renderBlock(plan, block?.ticked ?? new Set());
  if (!block) return description + gapAfter(description) + rendered;
  const [before, ours, rest] = separate(description, block);
  if (essence(parseBlocks(ours)) === essence(parseBlocks(rendered))) return description;
  const gapBeforeRest = !rest ? "" : /^\r?\n/.test(rest) ? "\n" : "\n\n";
  return before + gapAfter(before) + rendered + gapBeforeRest + rest;
}
