import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { CodebaseError, failure, quote } from "./errors.js";
import type { AdmittedPath } from "./fence/fence.js";

/** Larger files are listed, but not searched or ranked by their text. */
export const MAX_SEARCHED_BYTES = 1024 * 1024;
const MAX_READ_BYTES = 16 * 1024 * 1024;

/** How much of a file decides whether it is binary, as in git. */
export const SNIFFED_BYTES = 8000;

export interface TextFile {
  bytes: Buffer;
  /** With the file's own line ends, and without its byte-order mark. */
  text: string;
  /** Encodes text as the file is encoded. */
  encode(text: string): Buffer;
}

function isUtf16(bytes: Buffer): boolean {
  return (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] === 0xfe && bytes[1] === 0xff);
}

export function isBinary(bytes: Buffer): boolean {
  return !isUtf16(bytes) && bytes.subarray(0, SNIFFED_BYTES).includes(0);
}

/** A file's text as UTF-8, for the index. `undefined` when it is binary, unreadable or gone. */
export function readSource(root: string, path: string): Buffer | undefined {
  try {
    const bytes = readFileSync(`${root}/${path}`);
    return isBinary(bytes) ? undefined : asUtf8(bytes);
  } catch {
    return undefined;
  }
}

function asUtf8(bytes: Buffer): Buffer {
  if (isUtf16(bytes)) return Buffer.from(decode(bytes).text);
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
}

export function decode(bytes: Buffer): TextFile {
  const encoding = isUtf16(bytes) ? "utf16le" : "utf8";
  const ordered = (buffer: Buffer): Buffer =>
    encoding === "utf16le" && bytes[0] === 0xfe
      ? Buffer.from(buffer.subarray(0, buffer.length & ~1)).swap16()
      : buffer;
  const text = ordered(bytes).toString(encoding);
  const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  return {
    bytes,
    text: text.slice(mark.length),
    encode: (next) => ordered(Buffer.from(mark + next, encoding)),
  };
}

export async function readTextFile({ path, absolute, stats }: AdmittedPath): Promise<TextFile> {
  const name = quote(path || ".");
  if (!stats) throw new CodebaseError("not-found", `There is no file ${name}.`);
  if (stats.isDirectory()) throw new CodebaseError("not-text", `${name} is a folder. Name a file in it.`);
  if (!stats.isFile()) throw new CodebaseError("not-text", `${name} is not a regular file.`);
  if (stats.size > MAX_READ_BYTES) {
    throw new CodebaseError("not-text", `${name} is larger than 16 MiB, the limit for reading a file.`);
  }
  const bytes = await readFile(absolute).catch((error: unknown) => {
    throw failure(`read ${name}`, error);
  });
  if (isBinary(bytes)) throw new CodebaseError("not-text", `${name} is a binary file.`);
  return decode(bytes);
}
