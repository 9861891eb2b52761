import type { Comment, Task } from "@joan-agents/core";
import type { LabelColumns } from "@joan-agents/core/adapter";
import type { Issue, IssueComment } from "./replies.js";

export function toTask(issue: Issue, columns: LabelColumns): Task {
  return {
    id: String(issue.number),
    key: `#${issue.number}`,
    url: issue.html_url,
    title: issue.title,
    description: issue.body ?? "",
    ...columns.read(issue.labels.map(({ name }) => name)),
    createdAt: issue.created_at,
    closed: issue.state === "closed",
    reporterId: issue.user?.login,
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
