import { defineBoard, InputError } from "@joan-agents/core";
import * as z from "zod";

/** The adapter behind `"board": { "type": "jira" }`. */
export default defineBoard({
  apiVersion: 1,
  about: { label: "Jira Cloud", hint: "needs JIRA_EMAIL and JIRA_API_TOKEN", flags: ["apiUrl", "project"] },
  options: z.object({ apiUrl: z.string(), project: z.string() }),
  create() {
    throw new InputError("The Jira adapter is not finished yet.");
  },
});
