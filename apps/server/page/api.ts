import { browserStore, randomId } from "./storage.js";
import { currentToken, recordTokenResult } from "./token.js";

export type {
  AttachmentSummary,
  BoardSummary,
  SourceFile,
  TaskDetail,
  TaskSummary,
} from "../src/api/shapes.js";

/** Longer than the server waits for a tracker's rate limit. */
const REQUEST_TIMEOUT_MS = 90_000;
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

/** The functions that reload the data on screen, one for each `useLive`. */
export const readers = new Set<() => Promise<void>>();

/** Reloads everything on screen. Resolves when that is done, or has taken too long to wait for. */
export async function refresh(): Promise<void> {
  const timeout = new Promise((resolve) => setTimeout(resolve, REFRESH_WAIT_MS));
  await Promise.race([Promise.all([...readers].map((read) => read())), timeout]);
}

export const taskPath = (id: string): string => `tasks/${encodeURIComponent(id)}`;

/** Names one write, so that sending it again after a lost reply does not make it twice. */
export const newIdempotencyKey = randomId;

async function request(path: string, init: RequestInit, headers: Record<string, string>): Promise<Response> {
  const token = currentToken();
  if (!token) throw new ApiError(401, "There is no access token.");
  const response = await fetch(`api/${path}`, {
    ...init,
    // A header cannot hold other characters, and the server refuses a token that has them.
    headers: { ...headers, Authorization: `Bearer ${token.replace(/[^\x21-\x7e]/g, "?")}` },
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  });
  if (response.ok || response.status === 304) {
    recordTokenResult(token, true);
    return response;
  }
  if (response.status === 401) {
    recordTokenResult(token, false);
    if (currentToken() && currentToken() !== token) return request(path, init, headers);
  }
  const body: { error?: string } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, body.error ?? `The server answered ${response.status}.`);
}

/** Resolves to `undefined` when the data has not changed since the reply whose ETag is `tag`. */
export async function read<T>(path: string, tag?: string): Promise<{ data: T; tag: string } | undefined> {
  const response = await request(path, {}, tag === undefined ? {} : { "If-None-Match": tag });
  if (response.status === 304) return undefined;
  return { data: await response.json(), tag: response.headers.get("ETag") ?? '"none"' };
}

export const readBytes = async (path: string): Promise<ArrayBuffer> =>
  (await request(path, {}, {})).arrayBuffer();

/**
 * Sends a write that is safe to repeat, and repeats it once if no reply comes. A restarted server has forgotten its
 * keys, so a repeat also says when it was first sent.
 */
export async function sendOnce<T extends { idempotencyKey: string }>(
  path: string,
  body: T,
): Promise<Response> {
  const key = `sent:${body.idempotencyKey}`;
  function attempt(): Promise<Response> {
    const firstSentAt = browserStore.get(key);
    browserStore.set(key, firstSentAt ?? new Date().toISOString());
    return send(path, { ...body, firstSentAt });
  }
  const response = await attempt().catch((error) => (error.status === 0 ? attempt() : Promise.reject(error)));
  browserStore.set(key, undefined);
  return response;
}

/** Resolves only once the screen shows the result, so that nobody can act a second time on outdated data. */
export async function send(path: string, body: object = {}, method = "POST"): Promise<Response> {
  try {
    return await request(
      path,
      { method, body: JSON.stringify(body) },
      { "Content-Type": "application/json" },
    );
  } catch (error) {
    if (error instanceof ApiError) throw error;
    throw new ApiError(0, "No reply came from the server, so this may not have been done. Try again.");
  } finally {
    await refresh();
  }
}
