import type { AdfNode } from "@joan-agents/adf";
import * as z from "zod";

/** Jira ends a time in `+0200`, which is not the ISO 8601 that the contract asks for. */
const time = z
  .string()
  .refine((text) => !Number.isNaN(Date.parse(text)))
  .transform((text) => new Date(text).toISOString());

const documentRoot = z.object({ type: z.literal("doc"), content: z.array(z.object({})).optional() });
/** Nothing is stripped or reordered, since a description is written back. */
export const document = z.custom<AdfNode>((value) => documentRoot.safeParse(value).success);

const named = z.object({ id: z.string(), name: z.string() });
const issueType = named.extend({
  subtask: z.boolean().default(false),
  hierarchyLevel: z.number().optional(),
});
const status = named.extend({ statusCategory: z.object({ key: z.string() }).optional() });

export const accountReply = z.object({
  accountId: z.string(),
  accountType: z.string().optional(),
  displayName: z.string().optional(),
  emailAddress: z.string().nullish(),
});

export const projectReply = named.extend({ key: z.string(), projectTypeKey: z.string().optional() });
export const statusesReply = z.array(named.extend({ statuses: z.array(status) }));

export const commentReply = z.object({
  id: z.string(),
  author: accountReply.partial().nullish(),
  updateAuthor: accountReply.partial().nullish(),
  body: document.nullish(),
  created: time,
  updated: time.optional(),
  visibility: z.object({}).nullish(),
  jsdPublic: z.boolean().optional(),
});
export const commentsReply = z.object({ comments: z.array(commentReply), total: z.number() });

export const issueRef = z.object({ id: z.string(), key: z.string() });
const withFields = <Shape extends z.ZodRawShape>(fields: Shape) =>
  issueRef.extend({ fields: z.looseObject(fields) });

export const issueReply = withFields({
  summary: z.string(),
  description: document.nullish(),
  status,
  issuetype: issueType.optional(),
  labels: z.array(z.string()).nullish(),
  priority: named.partial().nullish(),
  created: time,
  reporter: accountReply.partial().nullish(),
  assignee: accountReply.partial().nullish(),
  security: z.object({}).nullish(),
  issuerestriction: z.object({ issuerestrictions: z.record(z.string(), z.unknown()).nullish() }).nullish(),
  comment: commentsReply.optional(),
});
export const ISSUE_FIELDS = Object.keys(issueReply.shape.fields.shape).filter((name) => name !== "comment");

export const relationsReply = withFields({
  issuetype: issueType,
  parent: issueRef.nullish(),
  subtasks: z.array(issueRef).default([]),
  issuelinks: z
    .array(
      z.object({
        type: z.object({ name: z.string(), outward: z.string().optional() }),
        inwardIssue: issueRef.optional(),
      }),
    )
    .default([]),
});
export const changeReply = z.object({ id: z.string(), fields: z.object({ updated: time }) });

/** A field of a screen, on which Jira asks for values when an issue is created or moved. */
export const fieldReply = z.object({
  name: z.string(),
  required: z.boolean(),
  hasDefaultValue: z.boolean().optional(),
  allowedValues: z.array(named.partial().catch({})).optional(),
});
export const editScreenReply = z.object({ fields: z.record(z.string(), fieldReply) });
export const transitionsReply = z.object({
  transitions: z.array(
    named.extend({
      to: status,
      isGlobal: z.boolean().optional(),
      fields: z.record(z.string(), fieldReply).default({}),
    }),
  ),
});
export const issueTypesReply = z.object({ issueTypes: z.array(issueType) });

export type Account = z.infer<typeof accountReply>;
export type Project = z.infer<typeof projectReply>;
export type Status = z.infer<typeof status>;
export type Issue = z.infer<typeof issueReply>;
export type IssueComment = z.infer<typeof commentReply>;
export type IssueType = z.infer<typeof issueType>;
export type Field = z.infer<typeof fieldReply>;
export type Transition = z.infer<typeof transitionsReply>["transitions"][number];
