import { BoardError, messageOf, type WebhookEvent } from "@joan-agents/core";
import { LinearWebhookClient } from "@linear/sdk/webhooks";
import * as z from "zod";
import type { Scope } from "./scope.js";

const issue = z.object({ id: z.string(), team: z.object({ id: z.string(), key: z.string() }).nullish() });
const delivery = z.object({
  type: z.string(),
  data: z.unknown().optional(),
  updatedFrom: z.record(z.string(), z.unknown()).nullish(),
});
/** A comment, or anything else that can belong to an issue. */
const child = z.object({ issueId: z.string().nullish(), issue: issue.nullish() });

function verified(body: Buffer, signature: string, secret: string): unknown {
  try {
    return new LinearWebhookClient(secret).parseData(body, signature);
  } catch (error) {
    // The SDK parses the body only once the signature holds.
    if (error instanceof SyntaxError) throw new BoardError("invalid", "The Linear delivery is not JSON.");
    throw new BoardError(
      "auth",
      /timestamp/i.test(messageOf(error))
        ? "The Linear delivery is stale: its time is not within a minute of this machine's clock."
        : "The Linear delivery's signature is wrong. LINEAR_WEBHOOK_SECRET must be the webhook's signing secret.",
    );
  }
}

function issueOf({ type, data }: z.infer<typeof delivery>): z.infer<typeof issue> | undefined {
  if (type === "Issue") return issue.parse(data);
  if (type !== "Comment" && type !== "Document") return undefined;
  const parent = child.parse(data);
  return parent.issue ?? (parent.issueId ? { id: parent.issueId } : undefined);
}

export async function parseWebhook(
  request: Request,
  secret: string | undefined,
  scope: Scope,
): Promise<WebhookEvent> {
  if (!secret)
    throw new BoardError(
      "auth",
      "Set LINEAR_WEBHOOK_SECRET to the webhook's signing secret to accept webhooks.",
    );
  const body = Buffer.from(await request.arrayBuffer());
  const payload = verified(body, request.headers.get("linear-signature") ?? "", secret);
  try {
    const event = delivery.parse(payload);
    const about = issueOf(event);
    return {
      taskIds: about && (!about.team || scope.isTeam(about.team)) ? [about.id] : [],
      // Not the body's `webhookId`, which every event of a webhook shares.
      deliveryId: request.headers.get("linear-delivery") ?? undefined,
      textEdited:
        event.type === "Issue" &&
        Object.keys(event.updatedFrom ?? {}).some((key) => /^(title|description)/.test(key)),
    };
  } catch (cause) {
    throw new BoardError("invalid", "The Linear delivery has an unexpected shape.", { cause });
  }
}
