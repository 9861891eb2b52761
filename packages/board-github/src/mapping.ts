import {
  type Column,
  type ColumnNames,
  type Comment,
  type Priority,
  sameName,
  type Tag,
  type Task,
} from "@joan-agents/core";
import type { Issue, IssueComment } from "./replies.js";

/** The column labels, in board order. */
export const inOrder = ({ todo, analyse, development }: ColumnNames): string[] => [
  todo,
  analyse,
  development,
];

export function isColumn(label: string, columns: ColumnNames): boolean {
  return inOrder(columns).some((name) => sameName(name, label));
}

/** Splits a repository's labels into columns and tags. The id of each is its label's exact name. */
export function toLayout(labels: string[], columns: ColumnNames): { columns: Column[]; tags: Tag[] } {
  return {
    columns: inOrder(columns).flatMap((name) => {
      const id = labels.includes(name) ? name : labels.find((label) => sameName(label, name));
      return id ? [{ id, name }] : [];
    }),
    tags: labels.filter((label) => !isColumn(label, columns)).map((name) => ({ id: name, name })),
  };
}

/**
 * An issue with no column label is in To Do, since people file plain issues. One with several is in the earliest:
 * a move counts only once the old label is off, so one that was interrupted is seen as unfinished and made again.
 */
function columnOf(labels: string[], columns: ColumnNames): string {
  return inOrder(columns).find((name) => labels.some((label) => sameName(label, name))) ?? columns.todo;
}

const PRIORITY_LABELS: [Priority, RegExp][] = [
  ["urgent", /^(p0|priority\W{0,3}(p0|urgent|critical))$/i],
  ["high", /^(p1|priority\W{0,3}(p1|high))$/i],
  ["medium", /^(p2|priority\W{0,3}(p2|medium))$/i],
  ["low", /^(p3|priority\W{0,3}(p3|low))$/i],
];

/** Issues have no priority field, so it is read from the labels that teams commonly use for one. */
export function priorityOf(labels: string[]): Priority {
  return PRIORITY_LABELS.find(([, pattern]) => labels.some((label) => pattern.test(label)))?.[0] ?? "none";
}

export function toTask(issue: Issue, columns: ColumnNames): Task {
  const labels = issue.labels.map(({ name }) => name);
  return {
    id: String(issue.number),
    key: `#${issue.number}`,
    url: issue.html_url,
    title: issue.title,
    description: issue.body ?? "",
    column: columnOf(labels, columns),
    tags: labels.filter((label) => !isColumn(label, columns)),
    priority: priorityOf(labels),
    createdAt: issue.created_at,
    closed: issue.state === "closed",
  };
}

export function toComment(
  { id, body, user, created_at, updated_at }: IssueComment,
  trusted: boolean,
): Comment {
  return {
    id: String(id),
    body: body ?? "",
    author: { id: user?.login ?? "", name: user?.login ?? "ghost", bot: user?.type === "Bot", trusted },
    createdAt: created_at,
    ...(updated_at !== created_at && { editedAt: updated_at }),
  };
}
