import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { toUtf8 } from "../config/decode.js";
import { InputError, messageOf } from "../errors.js";
import { foldName, type Row } from "./columns.js";
import { readCsvRows } from "./csv.js";
import { readJsonRows } from "./json.js";
import { fileTooLarge, MAX_FILE_BYTES } from "./limits.js";
import { type BacklogTask, taskReader } from "./task.js";

/** The tasks of an export, in its order. */
export interface Backlog {
  /** `fields` holds the columns that `keep` names, as the file has them: in CSV, always as text. */
  tasks: (BacklogTask & { fields: Record<string, unknown> })[];
  warnings: string[];
}

/** The options of `readBacklog` and `parseBacklog`. */
export interface BacklogOptions {
  /** Further columns to return, such as the labels of test cases. They are found in any case. */
  keep?: readonly string[];
}

const OTHER_FORMATS: [RegExp, string][] = [
  [/^(504b0304|d0cf11e0)/, "a spreadsheet or a zip archive. Save the sheet as CSV"],
  [/^1f8b/, "compressed with gzip. Unpack it first"],
  [/^25504446/, "a PDF. Export the backlog as CSV or JSON"],
  [/^3c(3f786d6c|21|68746d6c|727373)/, "XML or HTML. Export the backlog as CSV or JSON"],
];

/** Without the Ctrl-Z that some Windows tools end a file with, or the code fence of a list copied from a chat. */
function unwrap(utf8: Buffer): Buffer {
  if (utf8.at(-1) === 0x1a) return utf8.subarray(0, -1);
  const opening = /^```\w*(?=\r?\n)/.exec(utf8.toString("latin1", 0, 20))?.[0];
  const closing = /\n```\s*$/.exec(utf8.subarray(-20).toString("latin1"))?.[0];
  return opening && closing ? utf8.subarray(opening.length, -closing.length) : utf8;
}

/** The content decides, since exports often have the wrong extension. A CSV's title can start with a bracket. */
function isJson(utf8: Buffer): boolean {
  const head = utf8.toString("utf8", 0, 64 * 1024).replace(/^[ \t]*\/\/.*$/gm, "");
  return /^(\{|\/\*|\[\s*($|[[\]{"/]|(null|\d+)\s*[,\]]))/.test(head.trimStart());
}

function pick({ names, values }: Row, keep: readonly string[]): Record<string, unknown> {
  const cell = (wanted: string): unknown =>
    values[names.findIndex((name) => foldName(name) === foldName(wanted))];
  return Object.fromEntries(keep.map((name) => [name, cell(name)]));
}

/**
 * Reads CSV, JSON or JSON Lines, as Jira, Linear, GitHub and spreadsheets export them.
 * Throws an `InputError` that names the line of the first row that it cannot read.
 */
export function parseBacklog(content: Uint8Array | string, { keep = [] }: BacklogOptions = {}): Backlog {
  const bytes =
    typeof content === "string"
      ? Buffer.from(content)
      : Buffer.from(content.buffer, content.byteOffset, content.byteLength);
  if (bytes.length > MAX_FILE_BYTES) throw fileTooLarge();
  const other = OTHER_FORMATS.find(([signature]) => signature.test(bytes.toString("hex", 0, 8)));
  if (other) throw new InputError(`The file is ${other[1]}.`);

  const { utf8: decoded, encoding } = toUtf8(bytes);
  const utf8 = unwrap(decoded);
  if (utf8.every((byte) => byte <= 0x20)) throw new InputError("The file is empty.");

  const toTask = taskReader();
  const tasks = Array.from(isJson(utf8) ? readJsonRows(utf8) : readCsvRows(utf8), (row) =>
    Object.assign(toTask(row), { fields: pick(row, keep) }),
  );
  const guessed =
    "The file is not UTF-8, and was read as Windows-1252. If letters look wrong, save it as UTF-8.";
  return { tasks, warnings: encoding === "windows-1252" ? [guessed] : [] };
}

async function readWithinLimit(source: string | AsyncIterable<Uint8Array>): Promise<Buffer> {
  if (typeof source === "string") {
    const file = await stat(source);
    if (file.size > MAX_FILE_BYTES) throw fileTooLarge();
    return file.isFile() ? readFile(source) : readWithinLimit(createReadStream(source));
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw fileTooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** `parseBacklog` for a file's path or a stream. It stops reading at the limit, and its messages name the file. */
export async function readBacklog(
  source: string | AsyncIterable<Uint8Array>,
  options?: BacklogOptions,
): Promise<Backlog> {
  const named = (message: string): string => (typeof source === "string" ? `${source}: ${message}` : message);
  const bytes = await readWithinLimit(source).catch((cause: unknown) => {
    const isMissing = cause instanceof Error && "code" in cause && cause.code === "ENOENT";
    throw new InputError(named(isMissing ? "There is no such file." : messageOf(cause)), { cause });
  });
  try {
    const { tasks, warnings } = parseBacklog(bytes, options);
    return { tasks, warnings: warnings.map(named) };
  } catch (cause) {
    throw cause instanceof InputError ? new InputError(named(cause.message), { cause }) : cause;
  }
}
