import * as z from "zod";

export const time = z.iso.datetime({ offset: true });

export const labelReply = z.object({ name: z.string() });

export const accountReply = z.object({
  id: z.number(),
  username: z.string(),
  name: z.string().optional(),
  bot: z.boolean().optional(),
  is_admin: z.boolean().optional(),
});
export type Account = z.infer<typeof accountReply>;

export const memberReply = z.object({ access_level: z.number(), membership_state: z.string().optional() });

export const issueReply = z.object({
  /** Unique on the server. Only GraphQL takes it. */
  id: z.number(),
  /** The number within the project. */
  iid: z.number(),
  project_id: z.number(),
  issue_type: z.string(),
  web_url: z.string(),
  title: z.string(),
  description: z.string().nullish(),
  state: z.string(),
  labels: z.array(z.string()),
  confidential: z.boolean(),
  user_notes_count: z.number().optional(),
  service_desk_reply_to: z.string().nullish(),
  author: accountReply.nullish(),
  assignees: z.array(accountReply).nullish(),
  created_at: time,
});
export type Issue = z.infer<typeof issueReply>;

export const noteReply = z.object({
  id: z.number(),
  body: z.string(),
  author: accountReply,
  system: z.boolean(),
  internal: z.boolean().nullish(),
  /** The older name of `internal`. */
  confidential: z.boolean().nullish(),
  created_at: time,
  updated_at: time,
});
export type Note = z.infer<typeof noteReply>;

export const projectReply = z.object({
  path_with_namespace: z.string(),
  visibility: z.string().optional(),
  archived: z.boolean().optional(),
  issues_access_level: z.string().optional(),
  repository_access_level: z.string().optional(),
  ssh_url_to_repo: z.string().optional(),
});
export type ProjectFacts = z.infer<typeof projectReply>;
