import type { CallOptions, Finding } from "@joan-agents/core";
import { systemClock } from "@joan-agents/core/internal";
import * as z from "zod";
import type { Client } from "./client.js";
import { type People, ROLES } from "./people.js";
import type { Project } from "./project.js";

const EXPIRY_NOTICE_MS = 14 * 86_400_000;

const tokenReply = z.object({ scopes: z.array(z.string()), expires_at: z.string().nullish() });

/** What would stop the agents from writing, now or soon. */
export async function diagnose(
  client: Client,
  project: Project,
  people: People,
  options?: CallOptions,
): Promise<Finding[]> {
  const { path_with_namespace: name, archived, issues_access_level } = await project.facts(options);
  const { id, username, is_admin } = await people.self(options);
  const role = await people.role(id, options);
  // Not every kind of token can describe itself.
  const reply = await client.send("GET", "/personal_access_tokens/self", {
    ...options,
    accept: [400, 403, 404],
  });
  const token = tokenReply.safeParse(reply.data).data;

  const findings: Finding[] = [];
  const error = (message: string, remedy: string): number =>
    findings.push({ level: "error", message, remedy });
  if (issues_access_level === "disabled") {
    error(`Issues are turned off in ${name}.`, "Turn them on under Settings > General > Visibility.");
  }
  if (archived) error(`${name} is archived, so nothing can be written.`, "Unarchive it.");
  if (role < ROLES.planner && !is_admin) {
    error(`${username} may not set labels in ${name}.`, "Give the account the Reporter role or higher.");
  }
  if (token && !token.scopes.includes("api")) {
    error("GITLAB_TOKEN lacks the `api` scope, so nothing can be written.", "Create a token that has it.");
  }
  if (token?.expires_at && Date.parse(token.expires_at) - systemClock.now() < EXPIRY_NOTICE_MS) {
    findings.push({
      level: "warning",
      message: `GITLAB_TOKEN expires on ${token.expires_at}.`,
      remedy: "Rotate it, which keeps the account that the agents know their own comments by.",
    });
  }
  return findings;
}
