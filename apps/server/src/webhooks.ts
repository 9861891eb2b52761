import { createHash } from "node:crypto";
import { type Board, BoardError, type WebhookEvent } from "@joan-agents/core";
import { messageOf } from "@joan-agents/core/internal";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { LRUCache } from "lru-cache";
import { limitBody } from "./body.js";
import type { Log } from "./log.js";

const BODY_LIMIT_MIB = 1;
const REMEMBERED_DELIVERIES = 10_000;

export type DeliveryResult = "accepted" | "repeated" | "refused";

interface WebhookOptions {
  board: Board;
  notify(event: WebhookEvent): Promise<void>;
  count(result: DeliveryResult): void;
  log: Log;
}

async function verify(board: Board, request: Request): Promise<WebhookEvent> {
  if (!board.parseWebhook) throw new HTTPException(404, { message: "This board has no webhooks." });
  try {
    return await board.parseWebhook(request);
  } catch (error) {
    // The sender has not been verified, so the adapter's reason goes only to the log.
    if (error instanceof BoardError && error.kind === "auth") {
      throw new HTTPException(401, { message: "The delivery could not be verified.", cause: error });
    }
    if (error instanceof BoardError && error.kind === "invalid") {
      throw new HTTPException(400, { message: "The delivery could not be read.", cause: error });
    }
    throw new HTTPException(503, {
      message: "The delivery could not be checked. Send it again.",
      cause: error,
    });
  }
}

/**
 * Deliveries come through a tunnel or a proxy, under any Host, and are verified by their signature alone.
 * Repeats are dropped only to save reads. A repeat that gets through after a restart finds nothing left to do.
 */
export function webhookRoutes({ board, notify, count, log }: WebhookOptions): Hono {
  const seen = new LRUCache<string, true>({ max: REMEMBERED_DELIVERIES });

  return new Hono().on("POST", ["/webhooks", "/webhooks/:board"], limitBody(BODY_LIMIT_MIB), async (c) => {
    const event = await verify(board, c.req.raw).catch((error: unknown) => {
      count("refused");
      throw error;
    });
    const { taskIds, deliveryId } = event;
    // The key is a hash, because trackers do not sign the id and it can be of any length.
    const key =
      deliveryId &&
      createHash("sha256")
        .update(JSON.stringify([deliveryId, taskIds]))
        .digest("base64");
    const result = key && seen.has(key) ? "repeated" : "accepted";
    count(result);
    log({ level: "info", type: "webhook", message: `Delivery ${result}`, taskIds });

    if (result === "accepted") {
      if (key) seen.set(key, true);
      // This is not awaited, because a tracker turns off a webhook that answers slowly.
      notify(event).catch((error: unknown) => {
        if (key) seen.delete(key);
        const message = `Could not queue a delivery, so the next poll will catch it: ${messageOf(error)}`;
        log({ level: "error", type: "webhook", message, taskIds });
      });
    }
    return c.json({ result });
  });
}
