import * as z from "zod";

const time = z.iso.datetime({ offset: true });

export const userReply = z.object({
  id: z.number(),
  login: z.string(),
  full_name: z.string().optional(),
  email: z.string().optional(),
});
export type User = z.infer<typeof userReply>;

export const labelReply = z.object({ id: z.number().transform(String), name: z.string() });
export const labelsReply = z.array(labelReply);

const assets = z.array(z.object({ name: z.string(), uuid: z.guid(), created_at: time.optional() })).nullish();

export const issueReply = z.object({
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: z.string(),
  content_version: z.number().optional(),
  assets,
  state: z.enum(["open", "closed"]),
  labels: labelsReply,
  comments: z.number(),
  created_at: time,
  updated_at: time,
  user: userReply,
  /** As on a comment. */
  original_author: z.string().optional(),
  assignees: z.array(userReply).nullish(),
  pull_request: z.object({}).nullish(),
});
export type Issue = z.infer<typeof issueReply>;
export const issuesReply = z.array(issueReply);

/** A blocker can be a pull request, or be in another repository. One that the account may not see has no repository. */
export const blockersReply = z.array(
  issueReply
    .pick({ number: true, pull_request: true })
    .extend({ repository: z.object({ full_name: z.string() }).nullish() }),
);

export const commentReply = z.object({
  id: z.number(),
  /** Empty on a pull request. */
  issue_url: z.string(),
  body: z.string(),
  assets,
  user: userReply,
  /** Who wrote it on the tracker that the repository was migrated from. `user` is then whoever ran the migration. */
  original_author: z.string().optional(),
  created_at: time,
  updated_at: time,
});
export type IssueComment = z.infer<typeof commentReply>;
export const commentsReply = z.array(commentReply);

export const repositoryReply = z.object({
  full_name: z.string(),
  html_url: z.string(),
  ssh_url: z.string(),
  has_code: z.boolean().optional(),
  has_issues: z.boolean(),
  external_tracker: z.object({}).nullish(),
  archived: z.boolean(),
  private: z.boolean(),
  permissions: z.object({ push: z.boolean(), admin: z.boolean() }),
});
export type RepositoryFacts = z.infer<typeof repositoryReply>;

export const teamsReply = z.array(
  z.object({
    id: z.number(),
    name: z.string(),
    permission: z.string(),
    units_map: z.record(z.string(), z.string()).nullish(),
  }),
);
export type Team = z.infer<typeof teamsReply>[number];
