import { type BoardContext, defineBoard, InputError } from "@joan-agents/core";
import * as z from "zod";
import { linearBoard } from "./board.js";
import { createClient, type LinearConnection } from "./client.js";
import { discover } from "./discover.js";

export { type LinearBoardOptions, linearBoard } from "./board.js";

const NAME_A_TEAM = "Name the Linear team by its key, the ENG of ENG-123";

// Strict, because a misspelt `project` would make the agents work on the whole team.
const options = z.strictObject({
  team: z.string(NAME_A_TEAM).trim().min(1, NAME_A_TEAM),
  project: z.string().trim().min(1).optional(),
  apiUrl: z.string().optional(),
  uploadsUrl: z.string().optional(),
  trustedBots: z.array(z.string().min(1)).optional(),
  timeoutMs: z.coerce.number().int().positive().max(3_600_000).optional(),
  writeIntervalMs: z.coerce.number().nonnegative().optional(),
});

function credentials({ env }: BoardContext): LinearConnection {
  return { apiKey: env.LINEAR_API_KEY, accessToken: env.LINEAR_ACCESS_TOKEN };
}

/** The adapter behind `"board": { "type": "linear" }`. */
export default defineBoard({
  apiVersion: 1,
  about: {
    label: "Linear",
    hint: "needs LINEAR_API_KEY",
    name: ({ team, project }) => `the Linear team ${team}${project ? `, project ${project}` : ""}`,
    flags: ["team", "project", "apiUrl"],
    identity: ["team", "project", "apiUrl"],
  },
  options,
  create: (given, context) =>
    linearBoard({
      ...given,
      ...credentials(context),
      webhookSecret: context.env.LINEAR_WEBHOOK_SECRET,
      startedColumn: context.columns.development,
    }),
  async discover(known, context) {
    const parsed = options.partial().safeParse(known);
    if (!parsed.success) throw new InputError(z.prettifyError(parsed.error));
    return discover(createClient({ ...parsed.data, ...credentials(context) }), parsed.data.team);
  },
});
