import { type BoardContext, defineBoard, InputError } from "@joan-agents/core";
import * as z from "zod";
import { githubBoard } from "./board.js";
import { createClient } from "./client.js";
import { discover } from "./discover.js";

export { type GitHubBoardOptions, githubBoard } from "./board.js";

const options = z.strictObject({
  repo: z.string("Name the GitHub repository as owner/name"),
  apiUrl: z.string().optional(),
  trustedBots: z.array(z.string().endsWith("[bot]", "A bot's login ends in [bot]")).optional(),
  writeIntervalMs: z.coerce.number().nonnegative().optional(),
  timeoutMs: z.coerce.number().int().positive().max(3_600_000).optional(),
});

const tokenOf = ({ env }: BoardContext): string => env.GITHUB_TOKEN || env.GH_TOKEN || "";

/** The adapter behind `"board": { "type": "github" }`. */
export default defineBoard({
  apiVersion: 1,
  about: {
    label: "GitHub Issues",
    hint: "needs GITHUB_TOKEN",
    name: ({ repo }) => `the GitHub repository ${repo}`,
    flags: ["repo", "apiUrl"],
    identity: ["repo", "apiUrl"],
  },
  options,
  create: (given, context) =>
    githubBoard({
      ...given,
      token: tokenOf(context),
      columns: context.columns,
      webhookSecret: context.env.GITHUB_WEBHOOK_SECRET,
    }),
  async discover(known, context) {
    const { data, error } = options.partial().safeParse(known);
    if (error) throw new InputError(z.prettifyError(error));
    return discover(createClient({ ...data, token: tokenOf(context) }), data.repo);
  },
});
