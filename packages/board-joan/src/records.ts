import { BoardError } from "@joan-agents/core";
import * as z from "zod";

const ZONELESS = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?$/;

/** ISO 8601, or SQLite's `2026-01-07 15:45:00`, which is UTC although JavaScript would read it as local time. */
const time = z
  .string()
  .regex(/^\d{4}-\d\d-\d\d/)
  .transform((text) => Date.parse(ZONELESS.test(text) ? `${text.replace(" ", "T")}Z` : text))
  .pipe(z.number())
  .transform((ms) => new Date(ms).toISOString());

const id = z.string().min(1);
const optionalText = z.string().nullish();

export const userRecord = z.object({ id, email: optionalText, name: optionalText });

export const projectRecord = z.object({
  id,
  name: z.string(),
  status: optionalText,
  workflow_mode: optionalText,
  members: z
    .array(z.object({ user_id: id, role: optionalText, name: optionalText, email: optionalText }))
    .nullish(),
});

export const columnRecord = z.object({
  id,
  name: z.string(),
  position: z.number().nullish(),
  status_key: optionalText,
  default_status: optionalText,
});

export const tagRecord = z.object({ id, name: z.string() });

export const taskRecord = z.object({
  id,
  task_number: z.number().nullish(),
  title: z.string(),
  description: optionalText,
  project_id: optionalText,
  column_id: optionalText,
  assignee_id: optionalText,
  status: optionalText,
  priority: z.union([z.number(), z.string()]).nullish(),
  // Names or objects. Any other form counts as absent, and then the task's tags are asked for separately.
  tags: z
    .array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]))
    .optional()
    .catch(undefined),
  created_at: time,
});

export const commentRecord = z.object({
  id,
  user_id: optionalText,
  user_name: optionalText,
  content: z.string(),
  created_at: time,
  updated_at: time.nullish(),
});

export const attachmentRecord = z.object({
  id,
  filename: z.string(),
  description: optionalText,
  uploaded_at: time,
});

export type UserRecord = z.output<typeof userRecord>;
export type ProjectRecord = z.output<typeof projectRecord>;
export type ColumnRecord = z.output<typeof columnRecord>;
export type TagRecord = z.output<typeof tagRecord>;
export type TaskRecord = z.output<typeof taskRecord>;
export type CommentRecord = z.output<typeof commentRecord>;
export type AttachmentRecord = z.output<typeof attachmentRecord>;

export function wrongShape(request: string, detail: string): BoardError {
  return new BoardError(
    "unavailable",
    `Joan's reply to ${request} has an unexpected shape (${detail}). If this lasts, check the API URL.`,
  );
}

export function readRecord<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  request: string,
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw wrongShape(request, [issue?.path.join("."), issue?.message].filter(Boolean).join(": "));
}
