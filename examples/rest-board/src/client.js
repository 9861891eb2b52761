import { BoardError, messageOf } from "@joan-agents/core";
import { z } from "zod";

/** @import { CallOptions, FailureKind } from "@joan-agents/core" */

const TIMEOUT_MS = 15_000;

/** @type {Record<number, FailureKind>} */
const KINDS = { 400: "invalid", 401: "auth", 403: "forbidden", 404: "not-found", 429: "rate-limited" };

/**
 * Requests that either give a reply of the expected shape or throw a `BoardError`. The runner does the retrying.
 * @param {string} baseUrl
 * @param {string} token
 */
export function createClient(baseUrl, token) {
  /**
   * @template T
   * @param {z.ZodType<T>} schema
   * @param {string} method
   * @param {string} path
   * @param {CallOptions & { body?: object }} [options]
   * @returns {Promise<T>}
   */
  async function request(schema, method, path, { body, signal } = {}) {
    try {
      const response = await fetch(baseUrl.replace(/\/$/, "") + path, {
        method,
        headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
        body: JSON.stringify(body),
        signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
      });
      const text = await response.text();
      if (response.ok) return schema.parse(JSON.parse(text));

      const kind = KINDS[response.status] ?? "unavailable";
      const remedy = kind === "auth" ? " Check TRACKER_TOKEN." : "";
      throw new BoardError(kind, `The tracker answered ${response.status} to ${method} ${path}.${remedy}`, {
        retryAfterMs: Number(response.headers.get("retry-after")) * 1000 || undefined,
      });
    } catch (cause) {
      if (cause instanceof BoardError) throw cause;
      // No network, a time-out or a reply of the wrong shape. A write may have been applied all the same.
      throw new BoardError("unavailable", `No usable answer from ${baseUrl}: ${messageOf(cause)}`, { cause });
    }
  }

  /**
   * Every item of a list, from every page.
   * @template T
   * @param {z.ZodType<T>} item
   * @param {string} path
   * @param {CallOptions} [options]
   * @returns {Promise<T[]>}
   */
  async function list(item, path, options) {
    const schema = z.object({ items: z.array(item), next: z.string().nullable() });
    let page = await request(schema, "GET", path, options);
    const items = page.items;
    while (page.next !== null) {
      page = await request(schema, "GET", `${path}?cursor=${encodeURIComponent(page.next)}`, options);
      items.push(...page.items);
    }
    return items;
  }

  return { request, list };
}
