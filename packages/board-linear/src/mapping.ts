import type { Author, Column, Comment, Priority, Task } from "@joan-agents/core";
import type { CommentNode, IssueNode, StateNode, UserNode } from "./replies.js";

/** Indexed by Linear's number for each priority. */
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
  const reporter = issue.externalUserCreator ?? issue.creator;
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
    ...(reporter && { reporterId: reporter.id, reporter }),
    ...(issue.assignee && { assignees: [issue.assignee] }),
  };
}

export function userToAuthor(user: UserNode, trustedBots: readonly string[]): Author {
  const { id, name, email, app, isMe, guest } = user;
  const trusted = !app || isMe || trustedBots.includes(id);
  return { id, name, email, bot: app, trusted, self: isMe, ...(guest && { unconfirmed: true }) };
}

function toAuthor({ user, externalUser, botActor }: CommentNode, trustedBots: readonly string[]): Author {
  if (user) return userToAuthor(user, trustedBots);
  // An external user is outside the workspace, and writes through an integration such as Slack.
  if (externalUser) return { ...externalUser, bot: false, trusted: false, self: false };
  if (botActor) {
    const id = botActor.id ?? "";
    const name = botActor.name ?? "An integration";
    return { id, name, bot: true, trusted: trustedBots.includes(id), self: false };
  }
  return { id: "", name: "A deleted account", bot: false, trusted: false, self: false };
}

export function toComment(node: CommentNode, trustedBots: readonly string[]): Comment {
  const { id, body, createdAt, editedAt } = node;
  const author = toAuthor(node, trustedBots);
  // Linear's schema defines `editedAt` as the time of the last edit by the comment's author.
  return { id, body, author, createdAt, ...(editedAt && { editedAt, editedBy: author.id }) };
}

/** Linear lists comments newest first, and has no argument to reverse that. */
export function oldestFirst(nodes: CommentNode[]): CommentNode[] {
  return nodes.toReversed().sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
}
