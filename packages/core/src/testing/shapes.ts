import * as z from "zod";
import type { Relations } from "../contracts/board.js";
import type { Comment, Document, Task } from "../contracts/task.js";
import { ContractViolation, show } from "./check.js";

const id = z.string().min(1);
const time = z.iso.datetime({
  offset: true,
  error: "expected ISO 8601 with a zone, such as 2026-01-31T09:30:00Z",
});

const author = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string().optional(),
  bot: z.boolean(),
  trusted: z.boolean(),
  unconfirmed: z.boolean().optional(),
  self: z.boolean().optional(),
});

const comment = z.object({
  id,
  body: z.string(),
  author,
  createdAt: time,
  editedAt: time.optional(),
  editedBy: z.string().optional(),
}) satisfies z.ZodType<Comment>;

const person = z.object({ id, name: z.string() });

const task = z.object({
  id,
  key: id,
  url: z.string().optional(),
  title: z.string(),
  description: z.string(),
  column: z.string(),
  otherColumns: z.array(z.string()).optional(),
  tags: z.array(z.string()),
  priority: z.enum(["urgent", "high", "medium", "low", "none"]),
  createdAt: time,
  closed: z.boolean(),
  reporterId: z.string().optional(),
  reporter: person.optional(),
  assignees: z.array(person).optional(),
  restricted: z.boolean().optional(),
  comments: z.array(comment).optional(),
}) satisfies z.ZodType<Task>;

const document = z.object({
  content: z.string(),
  updatedAt: time,
  url: z.string().optional(),
}) satisfies z.ZodType<Document>;

const named = z.array(z.object({ id, name: z.string() }));

/** Types cannot guarantee what a tracker sends, so the kit validates each value that an adapter returns. */
function shape<T>(schema: z.ZodType<T>): (method: string, value: unknown) => T {
  return (method, value) => {
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    const problems = result.error.issues
      .slice(0, 3)
      .map(({ path, message }) => `${path.join(".") || "the result"}: ${message}`);
    throw new ContractViolation(
      `${method} returned ${show(value)}.`,
      `Map the tracker's reply to the contract's type (${problems.join("; ")}).`,
    );
  };
}

export const asTask = shape<Task>(task);
export const asComment = shape<Comment>(comment);
export const asThread = shape<Comment[]>(z.array(comment));
export const asDocument = shape<Document>(document);
export const asRelations = shape<Relations>(
  z.object({ parent: id.optional(), children: z.array(id), blockers: z.array(id) }),
);
export const asLayout = shape(z.object({ columns: named, tags: named }));
