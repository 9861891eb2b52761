import { InputError } from "../errors.js";

const ENCODINGS_BY_MARK: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** UTF-16 without its mark, and UTF-32, can pass for UTF-8 in which the first line has a zero byte. */
const ZERO_IN_FIRST_LINE = /^[^\n\0]*\n?\0/;

/**
 * The text of a file in UTF-8, or in UTF-16 with its byte-order mark. Any other bytes are refused, because a guess at
 * their encoding is often wrong and nobody would notice.
 */
export function decodeText(bytes: Buffer): string {
  const refusal = "The file is not UTF-8 text. Save it as UTF-8.";
  const encoding = ENCODINGS_BY_MARK[bytes.toString("hex", 0, 2)] ?? "utf-8";
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new InputError(refusal, { cause });
  }
  if (ZERO_IN_FIRST_LINE.test(text)) throw new InputError(refusal);
  return text.replace(/^\uFEFF+/, "");
}
