import { BoardError, type Person, type Task } from "@joan-agents/core";
import type { LabelColumns } from "@joan-agents/core/adapter";
import type { Issue, User } from "./replies.js";

const MAX_TITLE_LENGTH = 255;
const ELLIPSIS_WIDTH = 3;

const toPerson = ({ login, full_name }: User): Person => ({ id: login, name: full_name || login });

export function toTask(issue: Issue, columns: LabelColumns): Task {
  // Deleted accounts and Gitea Actions have negative ids.
  const isFiledByPerson = issue.user.id > 0 && !issue.original_author;
  const lastAttachedAt = issue.assets
    ?.flatMap(({ created_at }) => created_at ?? [])
    .sort((a, b) => Date.parse(b) - Date.parse(a))[0];
  return {
    id: String(issue.number),
    key: `#${issue.number}`,
    url: issue.html_url,
    title: issue.title,
    description: issue.body,
    ...columns.read([...new Set(issue.labels.map(({ name }) => name))]),
    createdAt: issue.created_at,
    ...(lastAttachedAt && { lastAttachedAt }),
    closed: issue.state === "closed",
    reporterId: issue.user.login,
    ...(isFiledByPerson && { reporter: toPerson(issue.user) }),
    ...(issue.assignees?.length && { assignees: issue.assignees.map(toPerson) }),
  };
}

/** Throws for a title that Gitea would silently ignore or cut. It counts most characters outside ASCII as two. */
export function checkTitle(title: string): void {
  if (!title.trim()) throw new BoardError("invalid", "A Gitea issue needs a title.");
  const width = title.replace(/\P{ASCII}/gu, "..").length;
  if (Buffer.byteLength(title) <= MAX_TITLE_LENGTH || width <= MAX_TITLE_LENGTH - ELLIPSIS_WIDTH) return;
  throw new BoardError(
    "invalid",
    `Gitea would cut this title: it keeps ${MAX_TITLE_LENGTH} characters, or half as many outside ASCII. Move the rest to the description.`,
  );
}
