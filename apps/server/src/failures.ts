import { CodebaseError } from "@joan-agents/codebase";
import { BoardError, ConflictError, InputError } from "@joan-agents/core";
import { messageOf } from "@joan-agents/core/internal";
import type { ErrorHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { matchedRoutes } from "hono/route";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Log } from "./log.js";

function replyFor(error: Error): { status: ContentfulStatusCode; message: string } {
  if (error instanceof HTTPException) return { status: error.status, message: error.message };
  if (error instanceof ConflictError) return { status: 409, message: error.message };
  if (error instanceof InputError) return { status: 400, message: error.message };
  if (error instanceof CodebaseError)
    return { status: error.kind === "not-found" ? 404 : 422, message: error.message };
  // The status is never 401 or 403, which would suggest that the caller's own token was refused.
  if (error instanceof BoardError)
    return { status: error.kind === "not-found" ? 404 : 502, message: error.message };
  if (error.name === "AbortError") return { status: 503, message: "The server is stopping." };
  return { status: 500, message: "The server failed. Its log says why." };
}

/** Turns what a route threw into `{ error }` and a line of the log. */
export function replyToFailure(log: Log): ErrorHandler {
  // Every open page gets the same cached error each second, and it is logged only once.
  const logged = new WeakSet<Error>();
  return (error, c) => {
    const { status, message } = replyFor(error);
    const reason = messageOf(error instanceof HTTPException ? (error.cause ?? error) : error);
    // The route's pattern is logged, as a path could hold a token that was pasted in the wrong place.
    const route = matchedRoutes(c).findLast(({ path }) => !path.endsWith("*"))?.path ?? "(no route)";
    if (status !== 404 && !logged.has(error)) {
      logged.add(error);
      log({
        level: status >= 500 ? "error" : "warn",
        type: "request",
        status,
        message: `${c.req.method} ${route}: ${reason}`,
      });
    }
    return c.json({ error: message }, status);
  };
}
