import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type * as z from "zod";
import { BoardError } from "../errors.js";
import { parseJson, readBody } from "./reply.js";

/** How a tracker signs its deliveries. */
export interface SignedWebhook {
  /** The tracker's name in messages. */
  service: string;
  /** Without it, every delivery is refused. */
  secret: string | undefined;
  /** The environment variable that the secret comes from, for messages. */
  variable: string;
  /** The header with the body's HMAC-SHA256 in hex, bare or after `sha256=`. Or a check, for another scheme. */
  signature: string | ((body: Buffer, secret: string) => boolean);
}

/** GitHub's limit for one delivery, which is the highest among the trackers. */
const MAX_DELIVERY_BYTES = 25 * 2 ** 20;

/** Compares two secrets in constant time, so that the timing reveals nothing about either. */
export function sameSecret(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

function matchesHmac(header: string | null, body: Buffer, secret: string): boolean {
  const given = (header ?? "").toLowerCase().replace(/^sha256=/, "");
  return sameSecret(given, createHmac("sha256", secret).update(body).digest("hex"));
}

/** A delivery's body, after its signature is verified. Throws `auth` for a wrong signature, and `invalid` for a huge body. */
export async function verifiedBody(request: Request, webhook: SignedWebhook): Promise<string> {
  const { service, secret, variable, signature } = webhook;
  if (!secret) throw new BoardError("auth", `Set ${variable} to the webhook's secret to accept webhooks.`);
  const body = await readBody(request, MAX_DELIVERY_BYTES);
  if (!body) throw new BoardError("invalid", `The ${service} delivery is larger than 25 MiB.`);
  const isSigned =
    typeof signature === "string"
      ? matchesHmac(request.headers.get(signature), body, secret)
      : signature(body, secret);
  if (isSigned) return body.toString();
  throw new BoardError(
    "auth",
    `The ${service} delivery's signature is wrong. ${variable} must be the webhook's secret.`,
  );
}

/** A verified body as checked JSON. Throws `invalid` for anything else. */
export function webhookPayload<Payload>(service: string, body: string, shape: z.ZodType<Payload>): Payload {
  const result = shape.safeParse(parseJson(body));
  if (result.success) return result.data;
  throw new BoardError("invalid", `The ${service} delivery is not JSON, or has an unexpected shape.`);
}
