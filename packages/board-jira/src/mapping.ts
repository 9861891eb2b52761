import { type AdfNode, adfToMarkdown } from "@joan-agents/adf";
import type { Person, Priority, Task } from "@joan-agents/core";
import type { Facts } from "./project.js";
import type { Issue } from "./replies.js";

const PRIORITIES: [Priority, names: RegExp, ids: string[]][] = [
  ["urgent", /^(highest|blocker|critical|urgent|p0)\b/i, ["1"]],
  ["high", /^(high|major|p1)\b/i, ["2"]],
  ["medium", /^(medium|normal|p2)\b/i, ["3"]],
  ["low", /^(low|lowest|minor|trivial|p3|p4)\b/i, ["4", "5"]],
];

/** Matches the name. A translated name matches nothing, so the ids that every site starts with are tried next. */
export function priorityOf({ id = "", name = "" }: { id?: string; name?: string }): Priority {
  const row =
    PRIORITIES.find(([, names]) => names.test(name)) ?? PRIORITIES.find(([, , ids]) => ids.includes(id));
  return row?.[0] ?? "none";
}

export const markdownOf = (document: AdfNode | null | undefined): string =>
  document ? adfToMarkdown(document) : "";

/**
 * Jira's Reply button starts a comment with a mention of the author. Before an approval or a numbered answer, a mention of
 * the agents' account is left out, because it would hide the command or the number.
 */
export function commentText(body: AdfNode | null | undefined, selfId: string): string {
  const [first, ...blocks] = body?.content ?? [];
  const [lead, ...words] = first?.content ?? [];
  if (first?.type !== "paragraph" || lead?.type !== "mention" || lead.attrs?.id !== selfId)
    return markdownOf(body);
  const reply = markdownOf({ type: "doc", content: [{ ...first, content: words }, ...blocks] }).replace(
    /^[,:]\s*/,
    "",
  );
  return /^\d|@approve-/i.test(reply) ? reply : markdownOf(body);
}

/** A company-managed project restricts an issue with a security level, and a team-managed one with a list of roles. */
function isRestricted({ security, issuerestriction }: Issue["fields"]): boolean {
  return Boolean(security) || Object.values(issuerestriction?.issuerestrictions ?? {}).flat().length > 0;
}

function personOf(account: Issue["fields"]["reporter"]): Person | undefined {
  const { accountId: id, displayName } = account ?? {};
  return id ? { id, name: displayName ?? id } : undefined;
}

export function toTask({ id, key, fields }: Issue, facts: Facts, site: string): Task {
  const { status } = fields;
  const assignee = personOf(fields.assignee);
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
    // Without a `reporterId`, every customer could answer.
    reporterId: fields.reporter?.accountId ?? "nobody",
    reporter: personOf(fields.reporter),
    ...(assignee && { assignees: [assignee] }),
    ...(isRestricted(fields) && { restricted: true }),
  };
}
