import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import * as z from "zod";

const filled = z.string().refine((text) => text.trim() !== "", "must not be empty");
const texts = { title: z.string().optional(), description: z.string().optional() };
const priority = z.enum(["urgent", "high", "medium", "low", "none"]).optional();
const seen = z.strictObject({ plan: filled.optional(), asked: filled.optional() }).optional();
const question = z.strictObject({
  number: z.int().min(1).optional(),
  text: filled,
  suggestion: z.string().nullish(),
});
const repeatable = {
  idempotencyKey: z.string().min(8).max(200).optional(),
  firstSentAt: z.iso.datetime({ offset: true }).optional(),
};

/** The schema of each write's request body. */
export const bodies = {
  add: z.strictObject({ title: filled, description: z.string().optional(), priority, ...repeatable }),
  edit: z.strictObject({
    ...texts,
    title: filled.optional(),
    column: filled.optional(),
    priority,
    addTags: z.array(filled).max(100).optional(),
    removeTags: z.array(filled).max(100).optional(),
    expected: z.strictObject(texts).optional(),
  }),
  comment: z.strictObject({ text: filled, seen, ...repeatable }),
  answers: z.strictObject({
    answers: z
      .array(z.strictObject({ question, text: filled }))
      .min(1)
      .max(50),
    seen,
    ...repeatable,
  }),
  approve: z.strictObject({ revision: filled }),
  plan: z.strictObject({ seen }),
};

export async function bodyOf<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const json: unknown = await c.req.json().catch(() => {
    throw new HTTPException(400, { message: "The body must be JSON." });
  });
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `${path.join(".") || "body"}: ${message}`);
  throw new HTTPException(400, { message: problems.join("; ") });
}
