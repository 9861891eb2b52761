import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import { chardet } from "jschardet";
import { InputError } from "../errors.js";

/** What editors and spreadsheets save text in. With more candidates, short texts are guessed wrongly. */
const ENCODINGS = ["ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "windows-1252"];

/** UTF-8 with a few bad bytes would be garbled throughout as Windows-1252, or lose letters as UTF-8. */
function refuseDamagedUtf8(bytes: Buffer): void {
  const text = bytes.toString();
  const letters = text.replace(/\p{ASCII}+/gu, "");
  if (letters.replaceAll("\uFFFD", "").length < letters.length / 2 && !text.startsWith("\uFEFF")) return;
  const line = text.slice(0, text.indexOf("\uFFFD")).split("\n").length;
  throw new InputError(`Line ${line} has bytes that are not UTF-8, unlike the rest. Save the file as UTF-8.`);
}

function decode(bytes: Buffer): { text: string; encoding: string } {
  // The detector takes UTF-8 with a stray zero byte for UTF-16, whose zeros start with its first letter.
  const isPlain = isUtf8(bytes) && !bytes.subarray(0, 4).includes(0);
  // All bytes count, since the first accent can come late. No encoding is named for text with control characters.
  const options = { includeEncodings: ENCODINGS, maxBytes: bytes.length + 1 };
  const name = isPlain ? "utf-8" : (chardet.detect(bytes, options).encoding?.toLowerCase() ?? "windows-1252");
  if (!/^utf-(16|32)/.test(name) && !isUtf8(bytes)) refuseDamagedUtf8(bytes);
  // With no byte-order mark, the decoder finds the order more surely than the detector does.
  return { text: iconv.decode(bytes, name.replace(/-[lb]e$/, "")).replace(/^\uFEFF+/, ""), encoding: name };
}

/** A file's bytes as UTF-8 with no byte-order mark, and the encoding that they were in, such as `windows-1252`. */
export function toUtf8(bytes: Buffer): { utf8: Buffer; encoding: string } {
  const { text, encoding } = decode(bytes);
  return { utf8: Buffer.from(text), encoding };
}

/** The text of a file in UTF-8, UTF-16 or Windows-1252, less its byte-order mark. Damaged UTF-8 is an `InputError`. */
export function decodeText(bytes: Buffer): string {
  return decode(bytes).text;
}
