import * as z from "zod";

export const MAX_VERDICT_CRITERIA = 30;
export const MAX_PARTS = 12;
export const RECOMMENDATION_KINDS = ["duplicate", "done", "no-work", "split"] as const;

const sentence = z.string().trim().min(1).max(1000);
const score = z.number().min(0).max(1).describe("How complete the requirements are, from 0 to 1");

const questionSchema = z.object({
  text: sentence,
  suggestion: sentence.nullish().describe("An answer that the reader can accept with a plain yes"),
});

/** Models leave out a list that does not apply, or send null. The schema that they are shown stays a plain list. */
const orEmpty = <List extends z.ZodArray>(list: List): z.ZodType<z.output<List>> =>
  z.preprocess((value) => value ?? [], list);

const partSchema = z.object({
  title: z.string().trim().min(1).max(200),
  description: z.string().trim().min(1).max(4000),
  dependsOn: orEmpty(z.array(z.int()).max(MAX_PARTS)).describe("Positions of other parts, from 1"),
});

const recommendationSchema = z.object({
  kind: z.enum(RECOMMENDATION_KINDS),
  reason: z.string().trim().min(1).max(1500).describe("The evidence"),
  tasks: orEmpty(z.array(z.coerce.string().trim().min(1).max(100)).max(10)).describe("Keys of other tasks"),
  parts: orEmpty(z.array(partSchema).max(MAX_PARTS)).describe("Only for a split"),
});

const pushbackShape = {
  // Small models ask nothing unless their grammar makes them, so one question is asked for even where none will do.
  questions: orEmpty(z.array(questionSchema).max(5).meta({ minItems: 1 })).describe(
    "The most important first",
  ),
  recommendation: recommendationSchema.nullish().describe("Usually null"),
};

const saysSomething = z.refine<Pushback>(
  ({ questions, recommendation }) => questions.length > 0 || Boolean(recommendation),
  { path: ["questions"], message: "needs at least one question, unless there is a recommendation" },
);

/** Validates a `Pushback`. */
export const pushbackSchema: z.ZodType<Pushback> = z.object(pushbackShape).check(saysSomething);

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
  z.object({ verdict: z.literal("unclear"), score, ...pushbackShape }).check(saysSomething),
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

/** A question as it was posted. It keeps its number in every later list. */
export interface AskedQuestion extends Question {
  number: number;
}

/** A person's answer, with its question as they saw it. */
export interface Answer {
  question: Question & { number?: number };
  text: string;
}

/** Advice not to build a task as it stands. `no-work` is a question, with nothing to build. People decide. */
export type Recommendation = z.infer<typeof recommendationSchema>;

/** One task that a split would create. */
export type Part = z.infer<typeof partSchema>;

/** Why a task cannot go on yet: what an `unclear` verdict says, and the Architect in place of a plan. */
export interface Pushback {
  questions: Question[];
  recommendation?: Recommendation | null;
}
