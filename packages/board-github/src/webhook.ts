import type { WebhookEvent } from "@joan-agents/core";
import { verifiedBody, webhookPayload } from "@joan-agents/core/adapter";
import * as z from "zod";

const SIGNED = { service: "GitHub", variable: "GITHUB_WEBHOOK_SECRET", signature: "x-hub-signature-256" };

const issueEvent = z.object({
  action: z.string(),
  repository: z.object({ full_name: z.string() }),
  issue: z.object({ number: z.int().positive(), pull_request: z.object({}).nullish() }),
});

/** GitHub signs no time, so a late delivery cannot be refused. It is harmless, since it only prompts a read. */
export async function parseWebhook(
  request: Request,
  secret: string | undefined,
  repo: string,
): Promise<WebhookEvent> {
  const body = await verifiedBody(request, { ...SIGNED, secret });
  const deliveryId = request.headers.get("x-github-delivery") ?? undefined;
  const event = request.headers.get("x-github-event");
  if (event !== "issues" && event !== "issue_comment") return { taskIds: [], deliveryId };

  // A new webhook sends a form, unless its content type is changed to JSON.
  const json = body.startsWith("payload=") ? new URLSearchParams(body).get("payload") : body;
  const { action, repository, issue } = webhookPayload("GitHub", json ?? "", issueEvent);
  const ours = repository.full_name.toLowerCase() === repo.toLowerCase() && !issue.pull_request;
  return {
    taskIds: ours ? [String(issue.number)] : [],
    deliveryId,
    textEdited: event === "issues" && action === "edited",
  };
}
