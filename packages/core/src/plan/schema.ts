import * as z from "zod";
import { inDependencyOrder } from "../dependency-order.js";

export const MAX_SUBTASKS = 60;
export const MAX_CRITERIA = 60;

const prose = z.string().trim().min(1).max(20_000);

const subtaskSchema = z.object({
  id: z.string().regex(/^(DES|DEV|TEST)-[1-9]\d{0,3}$/, "must be DES-n, DEV-n or TEST-n"),
  text: z.string().trim().min(1).max(1000).describe("One commit's work"),
  dependsOn: z.array(z.string().max(20)).max(MAX_SUBTASKS).describe("Ids in the same or an earlier phase"),
  files: z
    .array(
      z.object({
        path: z.string().min(1).max(400).describe("From the repository's root"),
        action: z.enum(["change", "create"]),
      }),
    )
    .max(30),
  covers: z.array(z.string().max(20)).max(MAX_CRITERIA).describe("Ids such as AC-1"),
});

/** Validates the shape of a `Plan`. `findPlanFaults` checks its sense. */
export const planSchema = z.object({
  overview: prose.describe("The approach, then each risk"),
  analysis: prose.describe("The cause, or the pattern to follow"),
  subtasks: z.array(subtaskSchema).min(1).max(MAX_SUBTASKS),
  notes: prose.describe("Assumptions, and how to run the tests"),
  changes: z.string().trim().max(1000).nullish().describe("For a revision: what changed, and why"),
  amendments: z
    .array(
      z.object({
        id: z
          .string()
          .regex(/^AC-[1-9]\d{0,2}$/, "must be AC-n")
          .describe("A new id adds a criterion"),
        text: z.string().trim().max(1000).nullish().describe("The criterion as it is to read. Null drops it"),
      }),
    )
    .max(MAX_CRITERIA)
    .nullish()
    .describe("For a revision: the criteria that the feedback changes"),
});

/** What a planner returns. Its text is Markdown without headings, made safe before it is posted. */
export type Plan = z.infer<typeof planSchema>;

/** One commit's worth of a plan. */
export type Subtask = z.infer<typeof subtaskSchema>;

/** An acceptance criterion, with the id that sub-tasks cite. */
export interface Criterion {
  id: string;
  text: string;
}

/** How a plan's criterion differs from the task's. An added one has no `was`, and a dropped one no `now`. */
export interface AmendedCriterion {
  id: string;
  was?: string;
  now?: string;
}

/** A plan as it is posted: the planner's part, and what code adds. */
export interface PlanDocument extends Plan {
  title: string;
  branch: string;
  criteria: Criterion[];
  /** What this and earlier revisions have changed in the criteria. */
  amended?: AmendedCriterion[];
  /** People's replies to the task's questions, whole, in safe Markdown. */
  answers?: string;
  /** The commit that the planner read, in a git repository. */
  commit?: string;
}

/** In the order of execution. */
export const PHASES = [
  { prefix: "DES", name: "Design" },
  { prefix: "DEV", name: "Development" },
  { prefix: "TEST", name: "Testing" },
] as const;

export function phaseIndex(subtaskId: string): number {
  return PHASES.findIndex(({ prefix }) => subtaskId.startsWith(`${prefix}-`));
}

/** Phase by phase, as listed, except that a sub-task comes after those that it depends on. */
export function inExecutionOrder<T extends Pick<Subtask, "id" | "dependsOn">>(subtasks: readonly T[]): T[] {
  return inDependencyOrder(
    subtasks.toSorted((a, b) => phaseIndex(a.id) - phaseIndex(b.id)),
    ({ dependsOn }) => subtasks.filter(({ id }) => dependsOn.includes(id)),
  );
}
