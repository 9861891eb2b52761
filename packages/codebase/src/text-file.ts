import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type { AllowedPath } from "./access/allowed-path.js";
import { CodebaseError, failure, quote } from "./errors.js";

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

/** The encoding that a byte-order mark names. Nothing is guessed, since an edit must write the same bytes back. */
function markedEncoding(bytes: Buffer): "utf8" | "utf-16le" | "utf-16be" | undefined {
  const start = bytes.toString("hex", 0, 3);
  if (start.startsWith("fffe")) return "utf-16le";
  if (start.startsWith("feff")) return "utf-16be";
  return start === "efbbbf" ? "utf8" : undefined;
}

export function isBinary(bytes: Buffer): boolean {
  return !markedEncoding(bytes)?.startsWith("utf-16") && bytes.subarray(0, SNIFFED_BYTES).includes(0);
}

/** A file's text as UTF-8, for the index. `undefined` when it is binary, unreadable or gone. */
export function readSource(root: string, path: string): Buffer | undefined {
  try {
    const bytes = readFileSync(`${root}/${path}`);
    return isBinary(bytes) ? undefined : markedEncoding(bytes) ? Buffer.from(decode(bytes).text) : bytes;
  } catch {
    return undefined;
  }
}

export function decode(bytes: Buffer): TextFile {
  const marked = markedEncoding(bytes);
  function encode(text: string): Buffer {
    const encoded = Buffer.from(
      marked ? `\uFEFF${text}` : text,
      marked?.startsWith("utf-16") ? "utf16le" : "utf8",
    );
    return marked === "utf-16be" ? encoded.swap16() : encoded;
  }
  return { bytes, text: new TextDecoder(marked).decode(bytes), encode };
}

export async function readTextFile({ path, absolute, stats }: AllowedPath): Promise<TextFile> {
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
