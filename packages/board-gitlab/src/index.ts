import { defineBoard, InputError } from "@joan-agents/core";
import * as z from "zod";

const options = z.strictObject({ apiUrl: z.string().optional(), repo: z.string() });

/** The adapter behind `"board": { "type": "gitlab" }`. */
export default defineBoard({
  apiVersion: 1,
  about: { label: "GitLab", hint: "needs GITLAB_TOKEN", flags: ["repo", "apiUrl"] },
  options,
  create() {
    throw new InputError("The GitLab board cannot be opened yet.");
  },
});
