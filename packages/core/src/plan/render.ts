import { posix } from "node:path";
import { codeSpan, safeBlocks, safeLine } from "../markdown/safe.js";
import { AMENDED_LABEL, renderAmended } from "./amendments.js";
import { PHASES, type PlanDocument, phaseIndex, type Subtask } from "./schema.js";

export const CHANGES_LABEL = "What changed:";
export const COMMIT_LABEL = "Planned against commit";

const FILE_LABELS = { change: "Change", create: "New" };

export function planFileName(taskId: string): string {
  return `plan-${taskId}.md`;
}

/** Whether an attachment is the task's plan or one of its earlier revisions. */
export function isPlanFile(name: string, taskId: string): boolean {
  return name.replace(/-earlier-\w+(?=\.md$)/, "") === planFileName(taskId);
}

/** `DEV-2: text (depends: DEV-1)`. */
export function subtaskLine({ id, text, dependsOn }: Subtask): string {
  // Nothing in the text may be parsed back as a dependency.
  const words = safeLine(text).replace(/\(\s?depends(?: on)?/gi, "(needs");
  return `${id}: ${words}${dependsOn.length ? ` (depends: ${dependsOn.join(", ")})` : ""}`;
}

/** One section for each phase that has sub-tasks. */
export function renderPhases<Item extends { id: string }>(
  subtasks: Item[],
  heading: (phase: (typeof PHASES)[number]) => string,
  item: (subtask: Item) => string,
): string[] {
  return PHASES.flatMap((phase, index) => {
    const items = subtasks.filter(({ id }) => phaseIndex(id) === index).map(item);
    return items.length ? [heading(phase), ...items].join("\n") : [];
  });
}

/** A sub-task's line, with its files in the shortest form that can be parsed back. */
export function subtaskWithFiles(subtask: Subtask): string {
  const bullets = Object.entries(FILE_LABELS).flatMap(([action, label]) => {
    const paths = subtask.files.flatMap((file) => (file.action === action ? codeSpan(file.path) : []));
    return paths.length > 0 ? `  - ${label}: ${paths.join(", ")}` : [];
  });
  return [subtaskLine(subtask), ...bullets].join("\n");
}

function renderSubtask(subtask: Subtask): string {
  const details = subtask.files.map(
    ({ path, action }) => `${FILE_LABELS[action]}: ${codeSpan(posix.normalize(path))}`,
  );
  if (subtask.covers.length) details.push(`Covers: ${subtask.covers.join(", ")}`);
  return [`- [ ] ${subtaskLine(subtask)}`, ...details.map((detail) => `  - ${detail}`)].join("\n");
}

export function renderChanges({ changes }: PlanDocument): string | undefined {
  return changes ? `**${CHANGES_LABEL}** ${safeLine(changes)}` : undefined;
}

/** A phase's heading, with its place among the phases that this plan has. */
function phaseHeading(phase: (typeof PHASES)[number], subtasks: Subtask[]): string {
  const present = PHASES.filter((_, index) => subtasks.some(({ id }) => phaseIndex(id) === index));
  if (present.length === 1) return `### ${phase.name}`;
  const order = phase === present[0] ? "first" : phase === present.at(-1) ? "last" : "second";
  return `### ${phase.name} (execute ${order})`;
}

export function renderPlan(plan: PlanDocument): string {
  const criteria = plan.criteria.map(({ id, text }) => `- ${id}: ${safeLine(text)}`);
  return [
    `# Implementation Plan: ${safeLine(plan.title)}`,
    renderChanges(plan),
    `## Overview\n${safeBlocks(plan.overview)}`,
    criteria.length > 0 && ["### Acceptance criteria", ...criteria].join("\n"),
    plan.amended?.length && `### ${AMENDED_LABEL}\n${renderAmended(plan.amended)}`,
    plan.answers && `### Answers\n${plan.answers}`,
    `## Architecture Analysis\n${safeBlocks(plan.analysis)}`,
    "## Sub-Tasks",
    ...renderPhases(plan.subtasks, (phase) => phaseHeading(phase, plan.subtasks), renderSubtask),
    `## Branch Name\n${codeSpan(plan.branch)}`,
    `## Execution Notes\n${safeBlocks(plan.notes)}`,
    plan.commit && `${COMMIT_LABEL} ${codeSpan(plan.commit)}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
