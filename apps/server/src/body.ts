import { HTTPException } from "hono/http-exception";

const MIB = 2 ** 20;

/** Reads a request's body, and stops with a 413 as soon as it passes the limit, whatever its headers claim. */
export async function readBody(request: Request, limitMiB: number): Promise<Buffer<ArrayBuffer>> {
  const check = (bytes: number): void => {
    if (bytes > limitMiB * MIB)
      throw new HTTPException(413, { message: `The body is over ${limitMiB} MiB.` });
  };
  check(Number(request.headers.get("Content-Length")));

  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    // Cancelling the stream would cut the connection before the refusal is sent.
    for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
      size += chunk.byteLength;
      check(size);
      chunks.push(chunk);
    }
  } catch (error) {
    if (error instanceof HTTPException) throw error;
    throw new HTTPException(400, { message: "The body was cut short.", cause: error });
  }
  return Buffer.concat(chunks);
}
