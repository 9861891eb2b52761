// Turns bytes into text, and removes the white space that nobody can see.
import { InputError } from "@joan-agents/core";
import { decodeText } from "@joan-agents/core/config";
import iconv from "iconv-lite";

const BYTE_ORDER_MARK = /^(efbbbf|fffe(?!0000)|feff)/;
const ZERO_WIDTH = /[\u200b\u2060\ufeff]/g;
/** No-break, thin and other spaces that look like a plain one. */
const UNUSUAL_SPACE = /[\u00a0\u2000-\u200a\u202f\u205f]/g;

/** A byte-order mark is surer than `encoding`, so it wins. */
export function decode(bytes: Buffer, encoding?: string): string {
  if (encoding === undefined || BYTE_ORDER_MARK.test(bytes.toString("hex", 0, 4))) {
    try {
      return decodeText(bytes);
    } catch (cause) {
      throw new InputError(
        "The file is not UTF-8 text. Save it as UTF-8, or name its encoding, as in --encoding windows-1252.",
        { cause },
      );
    }
  }
  if (!iconv.encodingExists(encoding)) {
    throw new InputError(
      `There is no encoding called "${encoding}". Give --encoding a name such as windows-1252, windows-1251 or shift_jis.`,
    );
  }
  const text = iconv.decode(bytes, encoding);
  if (!text.includes("\ufffd")) return text;
  throw new InputError(`The file is not ${encoding} text. Give another --encoding, or save it as UTF-8.`);
}

export const withPlainSpaces = (text: string): string =>
  text.replace(ZERO_WIDTH, "").replace(UNUSUAL_SPACE, " ");

/** Two texts that look the same in an editor give the same result. */
export function withoutInvisibleSpace(text: string): string {
  const lines = withPlainSpaces(text).split(/\r\n?|\n/);
  return lines
    .map((line) => line.trimEnd())
    .join("\n")
    .replace(/^\n+/, "")
    .trimEnd();
}

/** Removes invisible characters before an id is made. The task keeps them, because some scripts and emoji need them. */
export const asItLooks = (text: string): string => text.replace(/\p{Cf}/gu, "").replace(/\p{Zs}/gu, " ");
