import { isUtf8 } from "node:buffer";

/** The encodings that editors and spreadsheets save text in. */
export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** Goes by the byte-order mark, or else by where the zero bytes of mostly-Latin UTF-16 fall. */
export function detectEncoding(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const head = bytes.subarray(0, 256);
  const zeros = (parity: number): number => head.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  if (zeros(1) > head.length / 4) return "utf-16le";
  if (zeros(0) > head.length / 4) return "utf-16be";
  return "utf-8";
}

/** The text of a file, less its byte-order mark. Bytes that are not UTF-8 are read as Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = detectEncoding(bytes);
  return new TextDecoder(encoding === "utf-8" && !isUtf8(bytes) ? "windows-1252" : encoding).decode(bytes);
}
