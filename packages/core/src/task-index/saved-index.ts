import * as z from "zod";
import { cursorSchema } from "./feed.js";

/** How far the board has been read. */
const progressSchema = z.object({
  cursor: cursorSchema.optional(),
  fullReadAt: z.number(),
  /** How many tasks the board had at the last full read. */
  boardSize: z.number(),
});

export type Progress = z.infer<typeof progressSchema>;

export const plannedWorkSchema = z.object({
  files: z.array(z.string()),
  branch: z.string().optional(),
  commit: z.string().optional(),
  isWhole: z.boolean(),
  isHandedOver: z.boolean(),
  namesParent: z.boolean().optional(),
  check: z.object({ ok: z.boolean(), commit: z.string().optional(), at: z.string() }).optional(),
});

/** What the next process needs to carry on from the feed. */
export const savedIndexSchema = z.object({
  progress: progressSchema,
  /** These tasks wait for a person, and are not read again until they change. */
  waiting: z.array(
    z.object({
      id: z.string(),
      key: z.string(),
      title: z.string(),
      rank: z.tuple([z.number(), z.number(), z.number()]),
      next: z.object({ agent: z.enum(["ba", "architect"]), need: z.literal("person") }),
    }),
  ),
  /** These tasks had work, and are read again whatever the feed says. */
  due: z.array(z.string()),
  /** The plans that have been read, so that a new plan is compared with them without reading them again. */
  plans: z.array(z.object({ id: z.string(), work: plannedWorkSchema, place: z.string(), at: z.number() })),
});

export type SavedIndex = z.infer<typeof savedIndexSchema>;
