import { BoardError, type WebhookEvent } from "@joan-agents/core";
import { verifiedBody, webhookPayload } from "@joan-agents/core/adapter";
import { messageOf } from "@joan-agents/core/internal";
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

function issueOf({ type, data }: z.infer<typeof delivery>): z.infer<typeof issue> | undefined {
  if (type === "Issue") return issue.parse(data);
  if (type !== "Comment" && type !== "Document") return undefined;
  const parent = child.parse(data);
  return parent.issue ?? (parent.issueId ? { id: parent.issueId } : undefined);
}

/** The body of a delivery whose signature and time Linear's SDK accepts. */
async function verifiedDelivery(request: Request, secret: string | undefined): Promise<string> {
  const { LinearWebhookClient, LINEAR_WEBHOOK_SIGNATURE_HEADER } = await import("@linear/sdk/webhooks");
  const signature = request.headers.get(LINEAR_WEBHOOK_SIGNATURE_HEADER) ?? "";

  function isSigned(body: Buffer, key: string): boolean {
    try {
      return new LinearWebhookClient(key).verify(body, signature);
    } catch (error) {
      // The SDK's errors differ only in their messages. Each of them refuses the delivery.
      if (error instanceof SyntaxError) throw new BoardError("invalid", "The Linear delivery is not JSON.");
      if (!/timestamp/i.test(messageOf(error))) return false;
      throw new BoardError(
        "auth",
        "The Linear delivery is stale: its time is not within a minute of this machine's clock.",
      );
    }
  }
  return verifiedBody(request, {
    service: "Linear",
    variable: "LINEAR_WEBHOOK_SECRET",
    secret,
    signature: isSigned,
  });
}

export async function parseWebhook(
  request: Request,
  secret: string | undefined,
  scope: Scope,
): Promise<WebhookEvent> {
  const event = webhookPayload("Linear", await verifiedDelivery(request, secret), delivery);
  try {
    const about = issueOf(event);
    return {
      taskIds: about && (!about.team || scope.isTeam(about.team)) ? [about.id] : [],
      // The body's `webhookId` would not do, because all the events of a webhook share it.
      deliveryId: request.headers.get("linear-delivery") ?? undefined,
      textEdited:
        event.type === "Issue" &&
        Object.keys(event.updatedFrom ?? {}).some((key) => /^(title|description)/.test(key)),
    };
  } catch (cause) {
    throw new BoardError("invalid", "The Linear delivery has an unexpected shape.", { cause });
  }
}
