import type * as z from "zod";
import { BoardError } from "../errors.js";

/** A tracker's reply, read whole. */
export interface Reply {
  status: number;
  headers: Headers;
  bytes: Uint8Array;
  text: string;
  /** The body as JSON, or `undefined` when it is none. */
  data: unknown;
  /** The checked `data`. Throws `unavailable` for another shape, so that a sign-in page is never an empty board. */
  parse<Data>(shape: z.ZodType<Data>): Data;
}

/** The value that a text holds, or `undefined` when it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A request's or response's body, or `undefined` as soon as it passes `maxBytes`. */
export async function readBody({ body }: Request | Response, maxBytes: number): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** `source` starts the message of a failure, as in `GitHub's reply to GET /user`. */
export function toReply({ status, headers }: Response, body: Buffer, source: string): Reply {
  const text = new TextDecoder().decode(body);
  const data = parseJson(text);
  return {
    status,
    headers,
    bytes: body,
    text,
    data,
    parse(shape) {
      const result = shape.safeParse(data);
      if (result.success) return result.data;
      const where = result.error.issues[0]?.path.join(".");
      const hint = data === undefined ? ": it is not JSON. Check the API's address" : "";
      throw new BoardError(
        "unavailable",
        `${source} has an unexpected shape${where ? `, at \`${where}\`` : hint}.`,
      );
    },
  };
}
