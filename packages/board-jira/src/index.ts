import { type BoardContext, defineBoard, InputError } from "@joan-agents/core";
import * as z from "zod";
import { jiraBoard } from "./board.js";
import { discover } from "./discover.js";

export { type JiraBoardOptions, jiraBoard } from "./board.js";

const NAME_THE_SITE = "Name the Jira site, as in `init --board jira --api-url https://acme.atlassian.net`.";

const options = z.strictObject({
  apiUrl: z.string(NAME_THE_SITE),
  project: z.string("Name the Jira project by its key"),
  cloudId: z.string().optional(),
  issueType: z.coerce.string().optional(),
  criteriaField: z
    .string()
    .regex(/^customfield_\d+$/, "Name the field by its id, such as customfield_10042")
    .optional(),
  fields: z.record(z.string(), z.json()).optional(),
  writeIntervalMs: z.coerce.number().nonnegative().optional(),
  timeoutMs: z.coerce.number().int().positive().max(3_600_000).optional(),
});

function credentialsOf({ env }: BoardContext): { email: string; token: string } {
  return { email: env.JIRA_EMAIL ?? "", token: env.JIRA_API_TOKEN ?? "" };
}

/** The adapter behind `"board": { "type": "jira" }`. */
export default defineBoard({
  apiVersion: 1,
  about: {
    label: "Jira Cloud",
    hint: "needs --api-url, JIRA_EMAIL and JIRA_API_TOKEN",
    name: ({ project }) => `the Jira project ${project}`,
    flags: ["apiUrl", "project"],
    identity: ["apiUrl", "project"],
  },
  options,
  create: (given, context) =>
    jiraBoard({
      ...given,
      ...credentialsOf(context),
      columns: context.columns,
      tags: context.tags,
      webhookSecret: context.env.JIRA_WEBHOOK_SECRET,
    }),
  async discover(known, context) {
    const { data, error } = options.partial({ project: true }).safeParse(known);
    if (error) throw new InputError(known.apiUrl ? z.prettifyError(error) : NAME_THE_SITE);
    return discover({ ...data, ...credentialsOf(context) }, data.project);
  },
});
