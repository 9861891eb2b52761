import { createHmac } from "node:crypto";
import { BoardError, type WebhookEvent } from "@joan-agents/core";
import { sameSecret, verifiedBody, webhookPayload } from "@joan-agents/core/adapter";
import { systemClock } from "@joan-agents/core/internal";
import * as z from "zod";

const SIGNING_TOKEN = "whsec_";
const OLDEST_MS = 300_000;

const numbered = z.object({ iid: z.int().positive().nullish() }).nullish();
const delivery = z.object({
  object_kind: z.string().optional(),
  project: z.object({ id: z.number().optional(), path_with_namespace: z.string() }).optional(),
  object_attributes: numbered,
  issue: numbered,
  changes: z.object({ title: z.unknown().optional(), description: z.unknown().optional() }).nullish(),
});

/** A secret token comes back as it is. A signing token signs the delivery's id, time and body. */
function isAuthentic(headers: Headers, body: Buffer, secret: string): boolean {
  if (!secret.startsWith(SIGNING_TOKEN)) return sameSecret(headers.get("x-gitlab-token") ?? "", secret);
  const timestamp = headers.get("webhook-timestamp");
  const expected = createHmac("sha256", Buffer.from(secret.slice(SIGNING_TOKEN.length), "base64"))
    .update(`${headers.get("webhook-id")}.${timestamp}.`)
    .update(body)
    .digest("base64");
  const signatures = (headers.get("webhook-signature") ?? "").split(" ");
  if (!signatures.some((given) => sameSecret(given, `v1,${expected}`))) return false;
  if (Math.abs(systemClock.now() - Number(timestamp) * 1000) <= OLDEST_MS) return true;
  throw new BoardError("auth", "The GitLab delivery is over five minutes old. Check this machine's clock.");
}

/** Any other event is accepted and names no task, since GitLab pauses a hook after four refusals. */
export async function parseWebhook(
  request: Request,
  secret: string | undefined,
  projectName: string,
): Promise<WebhookEvent> {
  const { headers } = request;
  const body = await verifiedBody(request, {
    service: "GitLab",
    variable: "GITLAB_WEBHOOK_SECRET",
    secret,
    signature: (bytes, known) => isAuthentic(headers, bytes, known),
  });
  const event = webhookPayload("GitLab", body, delivery);
  const { object_kind: kind, project, changes } = event;
  const isIssue = kind === "issue" || kind === "work_item";
  const iid = isIssue ? event.object_attributes?.iid : kind === "note" && event.issue?.iid;
  const names = [project?.path_with_namespace.toLowerCase(), project?.id?.toString()];
  return {
    taskIds: iid && names.includes(projectName.toLowerCase()) ? [String(iid)] : [],
    deliveryId: headers.get("webhook-id") ?? headers.get("idempotency-key") ?? undefined,
    textEdited: isIssue && Boolean(changes?.title ?? changes?.description),
  };
}
