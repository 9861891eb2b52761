import { defineBoard, InputError } from "@joan-agents/core";
import * as z from "zod";
import { giteaBoard } from "./board.js";
import { createClient } from "./client.js";
import { discover } from "./discover.js";

export { type GiteaBoardOptions, giteaBoard } from "./board.js";

const NO_SERVER = "Gitea needs the server's address, as in `init --api-url https://gitea.example.com`.";

const options = z.strictObject({
  apiUrl: z.string(NO_SERVER),
  repo: z.string("Name the Gitea repository as owner/name"),
  timeoutMs: z.coerce.number().int().positive().max(3_600_000).optional(),
});

/** The adapter behind `"board": { "type": "gitea" }`. */
export default defineBoard({
  apiVersion: 1,
  about: {
    label: "Gitea",
    hint: "needs GITEA_TOKEN and --api-url",
    name: ({ repo }) => `the Gitea repository ${repo}`,
    flags: ["repo", "apiUrl"],
    identity: ["repo", "apiUrl"],
  },
  options,
  create: (given, { env, columns }) =>
    giteaBoard({ ...given, token: env.GITEA_TOKEN ?? "", columns, webhookSecret: env.GITEA_WEBHOOK_SECRET }),
  async discover(known, { env }) {
    if (known.apiUrl === undefined) throw new InputError(NO_SERVER);
    const { data, error } = options.partial({ repo: true }).safeParse(known);
    if (error) throw new InputError(z.prettifyError(error));
    return discover(createClient({ ...data, token: env.GITEA_TOKEN ?? "" }), data.repo);
  },
});
