import type { Person, Task } from "@joan-agents/core";
import type { LabelColumns } from "@joan-agents/core/adapter";
import type { Account, Issue } from "./replies.js";

/** The types that the agents work on. Incidents and test cases are not requirements. */
export const ISSUE_TYPES = ["issue", "task"];
/** The column of an item that can be read, but that the agents leave alone. */
export const OFF_BOARD = "Not on the board";

/**
 * A child task is often a developer's own note, so it joins the board only with a column's label. A Service Desk issue
 * never does, because GitLab would mail the agents' comments, which quote code, to the customer.
 */
function isOnBoard(issue: Issue, hasColumnLabel: boolean): boolean {
  if (issue.service_desk_reply_to) return false;
  return issue.issue_type === "issue" || (hasColumnLabel && ISSUE_TYPES.includes(issue.issue_type));
}

const toPerson = ({ username, name }: Account): Person => ({ id: username, name: name || username });

export function toTask(issue: Issue, columns: LabelColumns): Task {
  const { column, tags, ...rest } = columns.read(issue.labels);
  return {
    id: String(issue.iid),
    key: `#${issue.iid}`,
    url: issue.web_url,
    title: issue.title,
    description: issue.description ?? "",
    column: isOnBoard(issue, tags.length < issue.labels.length) ? column : OFF_BOARD,
    tags,
    ...rest,
    createdAt: issue.created_at,
    closed: issue.state === "closed",
    reporterId: issue.author?.username,
    ...(issue.author && { reporter: toPerson(issue.author) }),
    ...(issue.assignees?.length && { assignees: issue.assignees.map(toPerson) }),
    ...(issue.confidential && { restricted: true }),
  };
}
