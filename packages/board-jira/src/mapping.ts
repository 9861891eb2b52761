import { type AdfNode, adfToMarkdown } from "@joan-agents/adf";
import type { Comment, Priority, Task } from "@joan-agents/core";
import type { Facts } from "./project.js";
import type { Issue, IssueComment } from "./replies.js";

const PRIORITIES: [Priority, names: RegExp, ids: string[]][] = [
  ["urgent", /^(highest|blocker|critical|urgent|p0)\b/i, ["1"]],
  ["high", /^(high|major|p1)\b/i, ["2"]],
  ["medium", /^(medium|normal|p2)\b/i, ["3"]],
  ["low", /^(low|lowest|minor|trivial|p3|p4)\b/i, ["4", "5"]],
];

/** By name, or else by the ids that every site starts with, since names are translated. */
export function priorityOf({ id = "", name = "" }: { id?: string; name?: string }): Priority {
  const row =
    PRIORITIES.find(([, names]) => names.test(name)) ?? PRIORITIES.find(([, , ids]) => ids.includes(id));
  return row?.[0] ?? "none";
}

export const markdownOf = (document: AdfNode | null | undefined): string =>
  document ? adfToMarkdown(document) : "";

export function toComment(comment: IssueComment, { self, isService }: Facts): Comment {
  const { id, body, created, updated, jsdPublic } = comment;
  const { accountId = "", accountType, displayName, emailAddress } = comment.author ?? {};
  // A customer can hold an Atlassian account too. Only an internal note proves that its author is of the team.
  const isMember = accountType === "atlassian" && (!isService || jsdPublic === false);
  return {
    id,
    body: markdownOf(body),
    author: {
      id: accountId,
      name: displayName ?? "Anonymous",
      email: emailAddress || undefined,
      bot: accountType === "app",
      trusted: accountId === self.accountId || isMember,
    },
    createdAt: created,
    editedAt: updated === created ? undefined : updated,
  };
}

/** Without the comments that are restricted to a role or group: what the agents never read, they cannot repeat to all. */
export function toThread(comments: IssueComment[], facts: Facts): Comment[] {
  return comments
    .filter(({ visibility }) => !visibility)
    .sort((a, b) => Date.parse(a.created) - Date.parse(b.created) || Number(a.id) - Number(b.id))
    .map((comment) => toComment(comment, facts));
}

export function toTask({ id, key, fields }: Issue, facts: Facts, site: string): Task {
  const { status, comment } = fields;
  const isWholeThread = comment && comment.comments.length === comment.total;
  return {
    id,
    key,
    // The gateway serves no pages.
    url: site.includes("/ex/jira/") ? undefined : `${site}/browse/${key}`,
    title: fields.summary,
    description: markdownOf(fields.description),
    // By id, since the name on an issue is translated for the account.
    column: facts.columns.find((column) => column.id === status.id)?.name ?? status.name,
    tags: fields.labels ?? [],
    priority: priorityOf(fields.priority ?? {}),
    createdAt: fields.created,
    closed: status.statusCategory?.key === "done",
    // An absent reporter is nobody. Left unset, it would let every customer answer.
    reporterId: fields.reporter?.accountId ?? "nobody",
    ...(fields.security && { restricted: true }),
    ...(isWholeThread && { comments: toThread(comment.comments, facts) }),
  };
}
