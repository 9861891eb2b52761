import type { Author, Column, Comment, Priority, Task } from "@joan-agents/core";
import type { CommentNode, IssueNode, StateNode } from "./replies.js";

/** By Linear's number for each. */
export const PRIORITIES: readonly Priority[] = ["none", "urgent", "high", "medium", "low"];

export const CLOSED_STATE_TYPES = ["completed", "canceled", "duplicate"];
const STATE_TYPES = ["triage", "backlog", "unstarted", "started", ...CLOSED_STATE_TYPES];

/** In board order. A state's position counts only among those of its type. */
export function toColumns(states: StateNode[]): Column[] {
  return states
    .toSorted((a, b) => STATE_TYPES.indexOf(a.type) - STATE_TYPES.indexOf(b.type) || a.position - b.position)
    .map(({ id, name }) => ({ id, name }));
}

export function toTask(issue: IssueNode, labels: { name: string }[]): Task {
  return {
    id: issue.id,
    key: issue.identifier,
    url: issue.url,
    title: issue.title,
    description: issue.description ?? "",
    column: issue.state.name,
    tags: labels.map(({ name }) => name),
    priority: PRIORITIES[issue.priority] ?? "none",
    createdAt: issue.createdAt,
    closed:
      issue.archivedAt !== null || issue.trashed === true || CLOSED_STATE_TYPES.includes(issue.state.type),
    reporterId: (issue.externalUserCreator ?? issue.creator)?.id,
  };
}

function toAuthor({ user, externalUser, botActor }: CommentNode, trustedBots: readonly string[]): Author {
  if (user) {
    const { id, name, email, app, isMe } = user;
    return { id, name, email, bot: app, trusted: !app || isMe || trustedBots.includes(id) };
  }
  // Someone outside the workspace, relayed from Slack or the like.
  if (externalUser) return { ...externalUser, bot: false, trusted: false };
  if (botActor) {
    const id = botActor.id ?? "";
    return { id, name: botActor.name ?? "An integration", bot: true, trusted: trustedBots.includes(id) };
  }
  return { id: "", name: "A deleted account", bot: false, trusted: false };
}

export function toComment(node: CommentNode, trustedBots: readonly string[]): Comment {
  const { id, body, createdAt, editedAt } = node;
  return { id, body, author: toAuthor(node, trustedBots), createdAt, ...(editedAt && { editedAt }) };
}

/** Linear lists comments newest first, and has no argument to turn that round. */
export function oldestFirst(nodes: CommentNode[]): CommentNode[] {
  return nodes.toReversed().sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
}
