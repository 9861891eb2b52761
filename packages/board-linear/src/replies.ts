import * as z from "zod";
import type { Page } from "./client.js";

const time = z.iso.datetime({ offset: true });
const named = z.object({ id: z.string(), name: z.string() });

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.object({
    nodes: z.array(item),
    pageInfo: z
      .object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() })
      .refine(({ hasNextPage, endCursor }) => !hasNextPage || endCursor),
  });
}

export const userNode = named.extend({
  email: z.string(),
  app: z.boolean(),
  isMe: z.boolean(),
  guest: z.boolean(),
});

export type UserNode = z.infer<typeof userNode>;

export const profileNode = userNode
  .pick({ app: true, isMe: true })
  .extend({ url: z.string(), isMentionable: z.boolean() });

export const commentNode = z.object({
  id: z.string(),
  body: z.string(),
  createdAt: time,
  editedAt: time.nullable(),
  user: userNode.nullable(),
  externalUser: named.nullable(),
  botActor: z.object({ id: z.string().nullable(), name: z.string().nullable() }).nullable(),
});
export type CommentNode = z.infer<typeof commentNode>;

export const appliedLabels = pageOf(named);

export const teamNode = named.extend({ key: z.string() });
export const projectNode = named;

const reference = z.object({ id: z.string() }).nullish();

/** Enough of an issue to tell whether it is on the board. */
export const linkedIssue = z.object({
  id: z.string(),
  trashed: z.boolean().nullable(),
  team: z.object({ id: z.string(), key: z.string() }),
  project: projectNode.nullable(),
});
export type LinkedIssue = z.infer<typeof linkedIssue>;

export const changedIssues = pageOf(z.object({ id: z.string(), updatedAt: time }));
export const changesOnIssues = pageOf(z.object({ issue: reference, updatedAt: time }));

export const issueNode = linkedIssue.extend({
  identifier: z.string(),
  url: z.string(),
  title: z.string(),
  description: z.string().nullable(),
  priority: z.number(),
  createdAt: time,
  archivedAt: time.nullable(),
  state: z.object({ name: z.string(), type: z.string() }),
  creator: named.nullish(),
  externalUserCreator: named.nullish(),
  assignee: named.nullish(),
  labels: appliedLabels,
  comments: pageOf(commentNode).optional(),
});
export type IssueNode = z.infer<typeof issueNode>;

const historyNode = z.object({
  id: z.string(),
  updatedAt: time,
  descriptionUpdatedBy: z.array(named.extend({ isMe: z.boolean() })).nullable(),
});
export type HistoryNode = z.infer<typeof historyNode>;
export const issueHistory = z.object({ history: z.object({ nodes: z.array(historyNode) }) });

export const stateNode = named.extend({ type: z.string(), position: z.number() });
export type StateNode = z.infer<typeof stateNode>;

export const labelNode = named.extend({
  isGroup: z.boolean(),
  team: z.object({ id: z.string() }).nullable(),
});

export const documentNode = z.object({
  id: z.string(),
  title: z.string(),
  content: z.string().nullable(),
  url: z.string(),
  updatedAt: time,
  trashed: z.boolean().nullable(),
});
export type DocumentNode = z.infer<typeof documentNode>;

/** A mutation's payload. Linear can also fail with no error, by `success: false`. */
export const succeeded = z.object({ success: z.literal(true) });
