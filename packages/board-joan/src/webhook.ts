import { createHmac, timingSafeEqual } from "node:crypto";
import { BoardError, type WebhookEvent } from "@joan-agents/core";
import * as z from "zod";
import { parseJson } from "./records.js";

const LARGEST_BODY = 2 ** 20;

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

async function readBody(request: Request): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.body ?? []) {
    size += chunk.length;
    if (size > LARGEST_BODY) throw new BoardError("invalid", "The webhook's body is larger than 1 MiB.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/**
 * Joan signs no time and sends no delivery id, and two events can have the same body. So a repeated delivery is not
 * told from a new one: it costs one read of the task.
 */
export async function parseWebhook(
  request: Request,
  { projectId, webhookSecret }: { projectId: string; webhookSecret?: string },
): Promise<WebhookEvent> {
  if (!webhookSecret) {
    throw new BoardError(
      "auth",
      "Set JOAN_WEBHOOK_SECRET to the project's webhook secret to accept webhooks.",
    );
  }
  const signature = /^sha256=([0-9a-f]{64})$/i.exec(request.headers.get("x-joan-signature") ?? "")?.[1];
  if (!signature)
    throw new BoardError("auth", "The webhook has no X-Joan-Signature of the form sha256=<hex>.");
  const body = await readBody(request);
  const expected = createHmac("sha256", webhookSecret).update(body).digest();
  if (!timingSafeEqual(expected, Buffer.from(signature, "hex"))) {
    throw new BoardError("auth", "The webhook's signature does not match JOAN_WEBHOOK_SECRET.");
  }

  const parsed = delivery.safeParse(parseJson(body.toString())).data;
  if (!parsed) throw new BoardError("invalid", "The webhook's body is not a Joan event.");
  if (!parsed.task_id || (parsed.project_id ?? projectId) !== projectId) return { taskIds: [] };
  const textEdited = parsed.changes?.some(({ field }) => field === "title" || field === "description");
  return { taskIds: [parsed.task_id], ...(textEdited && { textEdited }) };
}
