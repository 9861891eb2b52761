import * as z from "zod";

export const MAX_VERDICT_CRITERIA = 30;

const sentence = z.string().trim().min(1).max(1000);
const score = z.number().min(0).max(1).describe("How complete the requirements are, from 0 to 1");

const questionSchema = z.object({
  text: sentence,
  suggestion: sentence.nullish().describe("An answer that the reader can accept with a plain yes"),
});

/** Validates a `Verdict`. */
export const verdictSchema = z.discriminatedUnion("verdict", [
  z.object({
    verdict: z.literal("ready"),
    score,
    criteria: z
      .array(sentence)
      .min(1)
      .max(MAX_VERDICT_CRITERIA)
      .describe("The acceptance criteria as understood, without ids"),
    assumptions: z.array(sentence).max(15),
  }),
  z.object({
    verdict: z.literal("unclear"),
    score,
    questions: z.array(questionSchema).min(1).max(5).describe("The most important first"),
  }),
  z.object({
    verdict: z.literal("invalid"),
    score,
    reason: sentence.describe("What is wrong: there is no title, or the text is gibberish"),
  }),
]);

/** The Business Analyst's judgement of a task. Its text is inline Markdown, made safe before it is posted. */
export type Verdict = z.infer<typeof verdictSchema>;

/** One question to a task's author. */
export type Question = z.infer<typeof questionSchema>;
