import type { WebhookEvent } from "@joan-agents/core";
import { verifiedBody, webhookPayload } from "@joan-agents/core/adapter";
import * as z from "zod";

const SIGNED = { service: "Joan", variable: "JOAN_WEBHOOK_SECRET", signature: "x-joan-signature" };

const event = z.object({
  task_id: z.string().nullish(),
  project_id: z.string().nullish(),
  changes: z
    .array(z.object({ field: z.string().nullish() }))
    .nullish()
    .catch(undefined),
});

// Joan's WebSocket wraps the same event in `payload`, and its webhooks may too.
const delivery = z.union([z.object({ payload: event }).transform(({ payload }) => payload), event]);

/**
 * Joan signs no time and sends no delivery id, and two events can have the same body. So a repeated delivery is not
 * told from a new one: it costs one read of the task.
 */
export async function parseWebhook(
  request: Request,
  { projectId, webhookSecret }: { projectId: string; webhookSecret?: string },
): Promise<WebhookEvent> {
  const parsed = webhookPayload(
    "Joan",
    await verifiedBody(request, { ...SIGNED, secret: webhookSecret }),
    delivery,
  );
  if (!parsed.task_id || (parsed.project_id ?? projectId) !== projectId) return { taskIds: [] };
  const textEdited = parsed.changes?.some(({ field }) => field === "title" || field === "description");
  return { taskIds: [parsed.task_id], ...(textEdited && { textEdited }) };
}
