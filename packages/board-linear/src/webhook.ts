import { BoardError, type WebhookEvent } from "@joan-agents/core";
import { verifiedBody, webhookPayload } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Scope } from "./scope.js";

const SIGNED = { service: "Linear", variable: "LINEAR_WEBHOOK_SECRET", signature: "linear-signature" };
const OLDEST_DELIVERY_MS = 60_000;

const issue = z.object({ id: z.string(), team: z.object({ id: z.string(), key: z.string() }).nullish() });
const delivery = z.object({
  type: z.string(),
  webhookTimestamp: z.number().optional(),
  data: z.unknown().optional(),
  updatedFrom: z.record(z.string(), z.unknown()).nullish(),
});
/** A comment, or anything else that can belong to an issue. */
const child = z.object({ issueId: z.string().nullish(), issue: issue.nullish() });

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
  const event = webhookPayload("Linear", await verifiedBody(request, { ...SIGNED, secret }), delivery);
  if (Math.abs(Date.now() - (event.webhookTimestamp ?? 0)) > OLDEST_DELIVERY_MS) {
    throw new BoardError(
      "auth",
      "The Linear delivery is stale: its time is not within a minute of this machine's clock.",
    );
  }
  try {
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
