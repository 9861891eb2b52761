import type { ColumnNames } from "@joan-agents/core";
import { workflowOptions } from "@joan-agents/core/config";
import { sameName } from "@joan-agents/core/internal";
import type { Draft } from "./draft.js";
import type { Ask } from "./questions.js";

// "In Progress" is not a synonym of Development, because nobody has started on a task that is handed over.
const ROLES: [keyof ColumnNames, question: string, synonyms: string[]][] = [
  ["todo", "Where do new tasks start?", ["Backlog", "New", "Open", "Inbox"]],
  [
    "analyse",
    "Where are tasks clarified and planned?",
    ["Analyze", "Analysis", "In Analysis", "Refinement", "Planning"],
  ],
  [
    "development",
    "Where do approved plans go?",
    ["In Development", "Dev", "Ready for Development", "Ready for Dev"],
  ],
];

/** Where the board lacks a column of the default name, uses one that means the same, or asks. */
export async function mapColumns(draft: Draft, columns: string[], ask?: Ask): Promise<void> {
  for (const [role, question, synonyms] of ROLES) {
    const { config } = draft.project();
    const names = workflowOptions(config).columns;
    if (config.workflow.columns[role] || columns.some((name) => sameName(name, names[role]))) continue;

    const free = columns.filter((name) => !Object.values(names).some((taken) => sameName(name, taken)));
    const guess = synonyms.map((synonym) => free.find((name) => sameName(name, synonym))).find(Boolean);
    const offered = [...new Set([guess ?? names[role], names[role], ...free])].map((value) => ({
      value,
      label: value === names[role] ? `A new column, "${value}"` : value,
    }));
    const chosen = ask && free.length > 0 ? await ask(question, offered) : guess;
    if (chosen && chosen !== names[role]) draft.set(`workflow.columns.${role}`, chosen);
  }
}
