import iconv from "iconv-lite";
import { chardet } from "jschardet";

/** What editors and spreadsheets save text in. With more candidates, short texts are guessed wrongly. */
const ENCODINGS = ["ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "windows-1252"];

function decode(bytes: Buffer): { text: string; encoding: string } {
  // All bytes count, since the first accent can come late.
  const { encoding, mimeType } = chardet.detect(bytes, {
    includeEncodings: ENCODINGS,
    maxBytes: bytes.length + 1,
  });
  // No encoding is named for one-byte text with control characters, or for text that starts like an image ("BMW").
  const name =
    encoding?.toLowerCase() ?? (mimeType === "application/octet-stream" ? "windows-1252" : "utf-8");
  return { text: iconv.decode(bytes, name).replace(/^\uFEFF+/, ""), encoding: name };
}

/** A file's bytes as UTF-8 with no byte-order mark, and the encoding that they were in, such as `windows-1252`. */
export function toUtf8(bytes: Buffer): { utf8: Buffer; encoding: string } {
  const { text, encoding } = decode(bytes);
  return { utf8: Buffer.from(text), encoding };
}

/** The text of a file in UTF-8, UTF-16 or Windows-1252, less its byte-order mark. */
export function decodeText(bytes: Buffer): string {
  return decode(bytes).text;
}
