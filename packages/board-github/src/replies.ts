import * as z from "zod";

const time = z.iso.datetime({ offset: true });

export const labelsReply = z.array(z.object({ name: z.string() }));

export const accountReply = z.object({ login: z.string() });

export const issueReply = z.object({
  number: z.number(),
  repository_url: z.string().optional(),
  html_url: z.string(),
  title: z.string(),
  body: z.string().nullish(),
  state: z.enum(["open", "closed"]),
  labels: labelsReply,
  comments: z.number(),
  created_at: time,
  user: accountReply.nullish(),
  assignees: z.array(accountReply).nullish(),
  pull_request: z.object({}).nullish(),
});
export type Issue = z.infer<typeof issueReply>;
export const issuesReply = z.array(issueReply);

/** The writes that link issues take this id, and not an issue's number. */
export const databaseIdReply = z.object({ id: z.number() });

/** Only a list names linked issues. A server that lacks the route may answer with anything. */
export const linkedIssuesReply = z.preprocess((reply) => (Array.isArray(reply) ? reply : []), issuesReply);

export const commentReply = z.object({
  id: z.number(),
  node_id: z.string().optional(),
  body: z.string().nullish(),
  user: accountReply.extend({ type: z.string() }).nullable(),
  created_at: time,
  updated_at: time,
});
export type IssueComment = z.infer<typeof commentReply>;
export const commentsReply = z.array(commentReply);

/** When an issue changed. A pull request has no `id`. */
export const changedIssuesReply = z.array(
  issueReply
    .pick({ number: true, pull_request: true })
    .extend({ updated_at: time })
    .transform(({ number, pull_request, updated_at }) => ({
      id: pull_request ? undefined : String(number),
      updatedAt: updated_at,
    })),
);

/** The same, for the issue of a comment. Only the page's address tells it from a pull request. */
export const changedCommentsReply = z.array(
  z.object({ html_url: z.string(), updated_at: time }).transform(({ html_url, updated_at }) => ({
    id: /\/issues\/(\d+)(#.*)?$/.exec(html_url)?.[1],
    updatedAt: updated_at,
  })),
);

export const permissionReply = z.object({
  // `push` and `pull` are GitHub's other names for `write` and `read`.
  permission: z.enum(["admin", "maintain", "write", "triage", "read", "none", "push", "pull"]),
});

export const repositoryReply = z.object({
  full_name: z.string(),
  html_url: z.string().optional(),
  ssh_url: z.string().optional(),
  has_issues: z.boolean(),
  archived: z.boolean(),
  private: z.boolean().optional(),
  permissions: z.object({ push: z.boolean(), pull: z.boolean() }).optional(),
});
export type RepositoryFacts = z.infer<typeof repositoryReply>;
