import { writeBlocks, writeInline, writeWithQuotes } from "../markdown/safe.js";
import { leadOf, listItems, type Node, textOf } from "../markdown/tree.js";
import { readAmended } from "./amendments.js";
import { isValidBranch } from "./branch.js";
import { findStructureErrors } from "./errors.js";
import { parseSubtasks } from "./parse-subtasks.js";
import { CHANGES_LABEL, COMMIT_LABEL } from "./render.js";
import type { Criterion, PlanDocument } from "./schema.js";

const HEADINGS = {
  head: /^implementation plan/,
  overview: /^overview/,
  criteria: /^acceptance criteria/,
  amended: /^amended criteria/,
  answers: /^answers$/,
  analysis: /^architecture analysis/,
  subtasks: /^sub-? ?tasks|^(?:design|development|testing)(?: tasks)?(?: \(|$)/,
  branch: /^branch/,
  notes: /^execution notes/,
};

type Section = keyof typeof HEADINGS;

function splitSections(blocks: Node[]): Record<Section, Node[]> {
  const sections: Record<Section, Node[]> = {
    head: [],
    overview: [],
    criteria: [],
    amended: [],
    answers: [],
    analysis: [],
    subtasks: [],
    branch: [],
    notes: [],
  };
  const names = Object.keys(HEADINGS) as Section[];
  let current: Section | undefined;
  for (const block of blocks) {
    const heading = block.type === "heading" ? textOf(block).trim().toLowerCase() : undefined;
    const opened = heading === undefined ? undefined : names.find((name) => HEADINGS[name].test(heading));
    // A reviewer's own section ends the sub-tasks, and its text stays with the notes.
    if (opened) current = opened;
    else if (heading !== undefined && block.markup === "##" && current) current = "notes";
    if (current && (!opened || opened === "head")) sections[current].push(block);
  }
  return sections;
}

function readCriteria(blocks: Node[]): Criterion[] {
  return listItems(blocks).flatMap((item) => {
    const [, id, text] = /^[*_]{0,2}(AC-\d+)[*_]{0,2}:[*_]{0,2} (.+)/.exec(writeInline(leadOf(item))) ?? [];
    return id && text ? { id, text } : [];
  });
}

function readBranch([first]: Node[]): string {
  const code = first?.children.find(({ type }) => type === "code_inline") ?? first;
  return code ? textOf(code).trim() : "";
}

/** A plan, or every reason why the document is not one. */
export type ParsedPlan = { plan: PlanDocument; errors?: undefined } | { plan?: undefined; errors: string[] };

const MAX_ERRORS_SHOWN = 20;

/** Reads a plan document as trackers and people rewrite it. */
export function parsePlan(blocks: Node[]): ParsedPlan {
  const sections = splitSections(blocks);
  const { subtasks, errors: itemErrors } = parseSubtasks(sections.subtasks);
  const branch = readBranch(sections.branch);
  const errors = [...findStructureErrors(subtasks), ...itemErrors];
  if (!isValidBranch(branch)) errors.push("The section Branch Name holds no valid branch name.");
  if (errors.length > 0) return { errors: errors.slice(0, MAX_ERRORS_SHOWN) };

  const [title, ...lead] = sections.head;
  const changes = lead.find((block) => textOf(block).startsWith(CHANGES_LABEL));
  const commitLine = sections.notes.findLast((block) => textOf(block).startsWith(COMMIT_LABEL));
  const commit = commitLine && /\b[0-9a-f]{7,64}\b/.exec(textOf(commitLine))?.[0];
  const amended = readAmended(sections.amended);
  return {
    plan: {
      title: title ? writeInline(title.children).replace(/^implementation plan:?\s*/i, "") : "",
      overview: writeBlocks(sections.overview),
      criteria: readCriteria(sections.criteria),
      ...(amended.length > 0 && { amended }),
      ...(sections.answers.length > 0 && { answers: writeWithQuotes(sections.answers) }),
      analysis: writeBlocks(sections.analysis),
      subtasks,
      branch,
      notes: writeBlocks(sections.notes.filter((block) => block !== commitLine)),
      ...(commit && { commit }),
      ...(changes && { changes: writeInline(changes.children).replace(/^[*_]*What changed:[*_]*\s*/, "") }),
    },
  };
}
