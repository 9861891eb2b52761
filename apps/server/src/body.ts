import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";

/** Answers 413 as soon as a request's body passes the limit. */
export function limitBody(limitMiB: number): MiddlewareHandler {
  return bodyLimit({
    maxSize: limitMiB * 2 ** 20,
    onError() {
      throw new HTTPException(413, { message: `The body is over ${limitMiB} MiB.` });
    },
  });
}
