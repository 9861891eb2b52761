import type { Task } from "../contracts/task.js";
import { type ColumnNames, sameName, type TagNames, type Workflow } from "./options.js";

/** A task's column and tags, by their keys in the workflow. */
export interface Position {
  column: keyof ColumnNames | undefined;
  has(tag: keyof TagNames): boolean;
}

export function positionOf(task: Task, workflow: Workflow): Position {
  const columns = Object.keys(workflow.columns) as (keyof ColumnNames)[];
  return {
    column: columns.find((key) => sameName(workflow.columns[key], task.column)),
    has: (tag) => task.tags.some((name) => sameName(name, workflow.tags[tag])),
  };
}

/** True for every task when the workflow has no `onlyTag`. */
export function hasOnlyTag({ tags }: Task, { onlyTag }: Workflow): boolean {
  return !onlyTag || tags.some((tag) => sameName(tag, onlyTag));
}
