import { isUtf8 } from "node:buffer";
import { InputError } from "../errors.js";

/** The encodings that editors and spreadsheets save text in. */
type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

const CHUNK_BYTES = 1024 * 1024;

/** Piece by piece, so that a large file never becomes one string. */
function* decodeChunks(bytes: Uint8Array, encoding: Encoding): Generator<string> {
  const decoder = new TextDecoder(encoding);
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    // Without `stream`, some versions of Node read Windows-1252 as Latin-1, which lacks curly quotes.
    yield decoder.decode(bytes.subarray(at, at + CHUNK_BYTES), { stream: true });
  }
  yield decoder.decode();
}

/** UTF-8 with a few bad bytes would be garbled throughout if it were read as Windows-1252. */
function refuseDamagedUtf8(bytes: Uint8Array): void {
  let [good, bad, line] = [0, 0, 1];
  for (const chunk of decodeChunks(bytes, "utf-8")) {
    for (let at = 0; at < chunk.length; at++) {
      const code = chunk.charCodeAt(at);
      if (code === 0xfffd) bad++;
      else if (code > 0x7f) good++;
      else if (code === 0x0a && bad === 0) line++;
    }
  }
  if (good >= bad || bytes[0] === 0xef) {
    throw new InputError(
      `Line ${line} has bytes that are not UTF-8, unlike the rest. Save the file as UTF-8.`,
    );
  }
}

/** Goes by the byte-order mark, or else by where the zero bytes of mostly-Latin UTF-16 fall. */
function detectEncoding(bytes: Uint8Array): Encoding {
  const head = bytes.subarray(0, 256);
  if (/^(fffe0000|0000feff)/.test(Buffer.from(head).toString("hex"))) {
    throw new InputError("The file is in UTF-32. Save it as UTF-8.");
  }
  if (head[0] === 0xff && head[1] === 0xfe) return "utf-16le";
  if (head[0] === 0xfe && head[1] === 0xff) return "utf-16be";
  const zeros = (parity: number): number => head.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  if (zeros(1) > head.length / 4) return "utf-16le";
  if (zeros(0) > head.length / 4) return "utf-16be";
  if (isUtf8(bytes)) return "utf-8";
  refuseDamagedUtf8(bytes);
  return "windows-1252";
}

/** A file's bytes as UTF-8 with no byte-order mark, and the encoding that they were in. */
export function toUtf8(bytes: Buffer): { utf8: Buffer; encoding: Encoding } {
  const encoding = detectEncoding(bytes);
  let utf8 =
    encoding === "utf-8"
      ? bytes
      : Buffer.concat(Array.from(decodeChunks(bytes, encoding), (chunk) => Buffer.from(chunk)));
  while (utf8[0] === 0xef && utf8[1] === 0xbb && utf8[2] === 0xbf) utf8 = utf8.subarray(3);
  return { utf8, encoding };
}

/** The text of a file in UTF-8, UTF-16 or Windows-1252, less its byte-order mark. */
export function decodeText(bytes: Buffer): string {
  return toUtf8(bytes).utf8.toString();
}
