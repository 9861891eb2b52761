import { createHmac, timingSafeEqual } from "node:crypto";
import { BoardError, type WebhookEvent } from "@joan-agents/core";
import * as z from "zod";

const issueEvent = z.object({
  action: z.string(),
  repository: z.object({ full_name: z.string() }),
  issue: z.object({ number: z.int().positive(), pull_request: z.object({}).nullish() }),
});

function isSigned(body: Buffer, signature: string, secret: string): boolean {
  const expected = Buffer.from(`sha256=${createHmac("sha256", secret).update(body).digest("hex")}`);
  const given = Buffer.from(signature);
  return given.length === expected.length && timingSafeEqual(given, expected);
}

function payloadOf(body: string): z.infer<typeof issueEvent> {
  try {
    // A new webhook sends a form, unless its content type is changed to JSON.
    const json = body.startsWith("payload=") ? new URLSearchParams(body).get("payload") : body;
    return issueEvent.parse(JSON.parse(json ?? ""));
  } catch (cause) {
    throw new BoardError("invalid", "The GitHub delivery is not the JSON of an issue event.", { cause });
  }
}

/** GitHub signs no time, so a late delivery cannot be refused. It is harmless, since it only prompts a read. */
export async function parseWebhook(
  request: Request,
  secret: string | undefined,
  repo: string,
): Promise<WebhookEvent> {
  if (!secret)
    throw new BoardError("auth", "Set GITHUB_WEBHOOK_SECRET to the webhook's secret to accept webhooks.");
  const body = Buffer.from(await request.arrayBuffer());
  if (!isSigned(body, request.headers.get("x-hub-signature-256") ?? "", secret)) {
    throw new BoardError(
      "auth",
      "The GitHub delivery's signature is wrong. GITHUB_WEBHOOK_SECRET must be the webhook's secret.",
    );
  }
  const deliveryId = request.headers.get("x-github-delivery") ?? undefined;
  const event = request.headers.get("x-github-event");
  if (event !== "issues" && event !== "issue_comment") return { taskIds: [], deliveryId };

  const { action, repository, issue } = payloadOf(body.toString());
  const ours = repository.full_name.toLowerCase() === repo.toLowerCase() && !issue.pull_request;
  return {
    taskIds: ours ? [String(issue.number)] : [],
    deliveryId,
    textEdited: event === "issues" && action === "edited",
  };
}
