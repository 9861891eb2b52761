import { browserStore } from "./storage.js";
import { currentToken, settleToken } from "./token.js";

export type { BoardSummary, TaskDetail, TaskSummary } from "../src/api/shapes.js";

/** Longer than the server waits for a tracker's rate limit. */
const GIVE_UP_MS = 90_000;
const REFRESH_WAIT_MS = 2000;

/** A request that failed. `status` is 0 when no reply came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function asApiError(error: unknown): ApiError {
  return error instanceof ApiError
    ? error
    : new ApiError(0, "The server cannot be reached. Is it still running?");
}

/** Each reads a part of the screen again. */
export const readers = new Set<() => Promise<void>>();

/** Reads all that is on screen again. Resolves when that is done, or has taken too long to wait for. */
export async function refresh(): Promise<void> {
  const patience = new Promise((resolve) => setTimeout(resolve, REFRESH_WAIT_MS));
  await Promise.race([Promise.all([...readers].map((read) => read())), patience]);
}

export const taskPath = (id: string): string => `tasks/${encodeURIComponent(id)}`;

/** Names one write, so that sending it again after a lost reply does not make it twice. */
export const newIdempotencyKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

async function request(path: string, init: RequestInit, headers: Record<string, string>): Promise<Response> {
  const token = currentToken();
  if (!token) throw new ApiError(401, "There is no access token.");
  const response = await fetch(`api/${path}`, {
    ...init,
    // A header cannot hold other characters, and the server refuses a token that has them.
    headers: { ...headers, Authorization: `Bearer ${token.replace(/[^\x21-\x7e]/g, "?")}` },
    signal: AbortSignal.timeout(GIVE_UP_MS),
  });
  if (response.ok || response.status === 304) {
    settleToken(token, true);
    return response;
  }
  if (response.status === 401) {
    settleToken(token, false);
    if (currentToken() && currentToken() !== token) return request(path, init, headers);
  }
  const body: { error?: string } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, body.error ?? `The server answered ${response.status}.`);
}

/** `undefined` when what `tag` names is still current. */
export async function read<T>(path: string, tag?: string): Promise<{ data: T; tag: string } | undefined> {
  const response = await request(path, {}, tag === undefined ? {} : { "If-None-Match": tag });
  if (response.status === 304) return undefined;
  return { data: await response.json(), tag: response.headers.get("ETag") ?? '"none"' };
}

/** The time of the first attempt is kept until one succeeds, as a server that restarts forgets the keys it has seen. */
export async function sendOnce<T extends { idempotencyKey: string }>(
  path: string,
  body: T,
): Promise<Response> {
  const key = `sent:${body.idempotencyKey}`;
  const firstSentAt = browserStore.get(key);
  browserStore.set(key, firstSentAt ?? new Date().toISOString());
  const response = await send(path, { ...body, firstSentAt });
  browserStore.set(key, undefined);
  return response;
}

/** Ends once the screen shows the result, so that nothing can be done twice to what it showed before. */
export function send(path: string, body: object = {}, method = "POST"): Promise<Response> {
  const init = { method, body: JSON.stringify(body) };
  return request(path, init, { "Content-Type": "application/json" }).finally(refresh);
}
