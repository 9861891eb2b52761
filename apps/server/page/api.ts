import { currentToken } from "./token.js";

export type { BoardSummary, TaskDetail, TaskSummary } from "../src/api/shapes.js";

/** A request that failed. `status` is 0 when the server could not be reached. */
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

/** Fires `refresh` when whatever is on screen should be read again at once. */
export const news = new EventTarget();

export function refresh(): void {
  news.dispatchEvent(new Event("refresh"));
}

export const taskPath = (id: string): string => `tasks/${encodeURIComponent(id)}`;

async function request(path: string, init: RequestInit, headers: Record<string, string>): Promise<Response> {
  const token = currentToken();
  if (!token || /[^\x21-\x7e]/.test(token)) throw new ApiError(401, "There is no access token.");
  const response = await fetch(`api/${path}`, {
    ...init,
    headers: { ...headers, Authorization: `Bearer ${token}` },
  });
  if (response.ok || response.status === 304) return response;
  const body: { error?: string } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, body.error ?? `The server answered ${response.status}.`);
}

/** `undefined` when what `tag` names is still current. */
export async function read<T>(
  path: string,
  tag: string | undefined,
  signal: AbortSignal,
): Promise<{ data: T; tag: string } | undefined> {
  const response = await request(path, { signal }, tag === undefined ? {} : { "If-None-Match": tag });
  if (response.status === 304) return undefined;
  return { data: await response.json(), tag: response.headers.get("ETag") ?? '"none"' };
}

export function send(path: string, body: object = {}, method = "POST"): Promise<Response> {
  const init = { method, body: JSON.stringify(body) };
  return request(path, init, { "Content-Type": "application/json" }).finally(refresh);
}
