import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import * as z from "zod";

const filled = z.string().refine((text) => text.trim() !== "");
const bytes = z.base64().transform((text) => Buffer.from(text, "base64"));
const files = z
  .array(z.strictObject({ name: filled, bytes }))
  .max(20)
  .optional();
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
  add: z.strictObject({ title: filled, description: z.string().optional(), priority, files, ...repeatable }),
  edit: z.strictObject({
    ...texts,
    title: filled.optional(),
    column: filled.optional(),
    priority,
    addTags: z.array(filled).max(100).optional(),
    removeTags: z.array(filled).max(100).optional(),
    expected: z.strictObject(texts).optional(),
  }),
  comment: z.strictObject({ text: filled, seen, files, ...repeatable }),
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
  tick: z.strictObject({ subtask: filled }),
};

/** People read these errors on the page, so each is a sentence. */
function sentenceFor(issue: z.core.$ZodIssue): string {
  const field = issue.path.findLast((key) => typeof key === "string") ?? "request";
  if (issue.code === "custom") return `The ${field} field is empty. Fill it in.`;
  if (issue.code === "unrecognized_keys")
    return `The ${field} has no field called ${issue.keys.join(" or ")}.`;
  if (issue.code === "too_big" && issue.origin === "array") return `Send at most ${issue.maximum} ${field}.`;
  return `The ${field} field cannot be used. ${issue.message}.`;
}

export async function bodyOf<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const json: unknown = await c.req.json().catch(() => {
    throw new HTTPException(400, { message: "The body must be JSON." });
  });
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  throw new HTTPException(400, { message: parsed.error.issues.map(sentenceFor).join(" ") });
}
