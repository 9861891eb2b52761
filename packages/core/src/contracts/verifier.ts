import * as z from "zod";
import { type Criterion, MAX_CRITERIA, type PlanDocument } from "../plan/schema.js";
import type { Brief, JobContext } from "./agent.js";
import type { BranchDiff } from "./diff.js";

const MAX_CONCERNS = 5;

const sentences = z.string().trim().min(1).max(600);
const citations = z
  .array(
    z.object({
      path: z.string().min(1).max(400),
      line: z.int().min(1).describe("In the file as it is now, or as it was if it is deleted"),
      quote: z.string().trim().min(1).max(300).describe("That one line, or a part of it, word for word"),
    }),
  )
  .max(5);

/** Validates the shape of `Findings`. `findEvidenceErrors` checks them against the files. */
export const findingsSchema = z.object({
  criteria: z
    .array(
      z.object({
        id: z.string().max(20).describe("The criterion's id, such as AC-1"),
        reason: sentences.describe("One or two sentences on what the code does"),
        evidence: citations,
        status: z.enum(["met", "unmet", "unclear"]),
        caveat: sentences.nullish().describe("A case that nobody asked for, in which a met criterion fails"),
      }),
    )
    .max(MAX_CRITERIA),
  concerns: z
    .array(z.object({ reason: sentences.describe("What goes wrong, and when"), evidence: citations }))
    .max(MAX_CONCERNS)
    .nullish()
    .describe("Serious problems that the branch brings in, outside the criteria"),
});

/** What a verifier says of each criterion, and of serious problems outside them. */
export type Findings = z.infer<typeof findingsSchema>;

/** A criterion, and whether the branch meets it. */
export interface CriterionCheck extends Criterion {
  /** `unchecked` without a verifier. */
  status: "met" | "unmet" | "unclear" | "unchecked";
  /** Each is `path:line`, and code has found the quoted words there. */
  evidence: string[];
  reason?: string;
  /** A case that nobody asked for, in which the criterion does not hold. */
  caveat?: string;
}

/** A serious problem outside the criteria. It always has evidence that code has checked. */
export interface Concern {
  reason: string;
  evidence: string[];
}

/** What a verifier judges. All of its text is untrusted. */
export interface VerifyBrief {
  task: Brief["task"];
  /** As it was approved, with its criteria. */
  plan: PlanDocument;
  /** What the approver wrote besides their assent. */
  remarks: string;
  diff: BranchDiff;
}

/** Judges a branch against its criteria. It returns data, and runs none of the repository's code. */
export interface Verifier {
  /** A model's id. The result names it. */
  readonly method: string;
  /** `unread` names the changed files whose diff it did not see whole. */
  verify(brief: VerifyBrief, context: JobContext): Promise<Findings & { unread?: string[] }>;
}
