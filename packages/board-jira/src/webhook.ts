import type { WebhookEvent } from "@joan-agents/core";
import { verifiedBody, webhookPayload } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { JiraProject } from "./project.js";
import { issueRef } from "./replies.js";

const SIGNED = { service: "Jira", variable: "JIRA_WEBHOOK_SECRET", signature: "x-hub-signature" };

const event = z.object({
  webhookEvent: z.string(),
  issue: issueRef.optional(),
  changelog: z
    .object({ items: z.array(z.object({ field: z.string(), fieldId: z.string().optional() })) })
    .nullish(),
});

/** Jira signs no time, so a late delivery cannot be refused. It is harmless, since it only prompts a read. */
export async function parseWebhook(
  request: Request,
  { webhookSecret: secret, criteriaField }: { webhookSecret?: string; criteriaField?: string },
  project: JiraProject,
): Promise<WebhookEvent> {
  const body = await verifiedBody(request, { ...SIGNED, secret });
  const { issue, changelog } = webhookPayload("Jira", body, event);
  const textFields = ["summary", "description", criteriaField];
  return {
    taskIds: issue && project.holds(issue) ? [issue.id] : [],
    deliveryId: request.headers.get("x-atlassian-webhook-identifier") ?? undefined,
    textEdited: changelog?.items.some(({ field, fieldId = field }) => textFields.includes(fieldId)) ?? false,
  };
}
