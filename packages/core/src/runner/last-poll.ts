import * as z from "zod";
import { cursorSchema } from "../board/feed.js";

/** What a poll leaves for the next. */
export const lastPollSchema = z.object({
  cursor: cursorSchema.optional(),
  fullReadAt: z.number(),
  /** How many tasks the last full read listed. */
  boardSize: z.number(),
  /** These wait for a person, and are not read again until they change. */
  waiting: z.array(
    z.object({
      id: z.string(),
      key: z.string(),
      title: z.string(),
      agent: z.enum(["ba", "architect"]),
      rank: z.tuple([z.number(), z.number(), z.number()]),
      need: z.literal("person"),
    }),
  ),
  /** These had work, and are read again whatever the feed says. */
  due: z.array(z.string()),
});

export type LastPoll = z.infer<typeof lastPollSchema>;
