import { defineBoard, InputError } from "@joan-agents/core";
import * as z from "zod";

const options = z.strictObject({ apiUrl: z.string(), repo: z.string() });

/** The adapter behind `"board": { "type": "gitea" }`. */
export default defineBoard({
  apiVersion: 1,
  about: { label: "Gitea", hint: "needs GITEA_TOKEN", flags: ["repo", "apiUrl"] },
  options,
  create() {
    throw new InputError("The Gitea board cannot be opened yet.");
  },
});
