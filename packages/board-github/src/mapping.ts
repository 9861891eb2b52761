import type { Person, Task } from "@joan-agents/core";
import type { LabelColumns } from "@joan-agents/core/adapter";
import type { Issue } from "./replies.js";

/** An issue does not give people's full names. */
const toPerson = ({ login }: { login: string }): Person => ({ id: login, name: login });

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
    ...(issue.user && { reporter: toPerson(issue.user) }),
    ...(issue.assignees?.length && { assignees: issue.assignees.map(toPerson) }),
  };
}
