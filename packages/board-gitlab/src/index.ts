import { defineBoard, InputError } from "@joan-agents/core";
import * as z from "zod";
import { gitlabBoard } from "./board.js";
import { createClient } from "./client.js";
import { discover } from "./discover.js";

export { type GitLabBoardOptions, gitlabBoard } from "./board.js";

const options = z.strictObject({
  repo: z.string("Name the GitLab project as group/name"),
  apiUrl: z.string().optional(),
  trustedBots: z.array(z.string()).optional(),
  writeIntervalMs: z.coerce.number().nonnegative().optional(),
  timeoutMs: z.coerce.number().int().positive().max(3_600_000).optional(),
});

/** The adapter behind `"board": { "type": "gitlab" }`. */
export default defineBoard({
  apiVersion: 1,
  about: {
    label: "GitLab",
    hint: "needs GITLAB_TOKEN",
    name: ({ repo }) => `the GitLab project ${repo}`,
    flags: ["repo", "apiUrl"],
    identity: ["repo", "apiUrl"],
  },
  options,
  create: (given, { env, columns }) =>
    gitlabBoard({
      ...given,
      token: env.GITLAB_TOKEN ?? "",
      columns,
      webhookSecret: env.GITLAB_WEBHOOK_SECRET,
    }),
  async discover(known, { env }) {
    const { data, error } = options.partial().safeParse(known);
    if (error) throw new InputError(z.prettifyError(error));
    return discover(createClient({ ...data, token: env.GITLAB_TOKEN ?? "" }), data.repo);
  },
});
