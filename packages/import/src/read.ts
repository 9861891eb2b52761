import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { InputError } from "@joan-agents/core";
import { decodeText } from "@joan-agents/core/config";
import { messageOf } from "@joan-agents/core/internal";
import { assemble, type Backlog } from "./assemble.js";
import type { ColumnMap, Reading, Row } from "./columns.js";
import { hasCsvHeader, readCsvRows } from "./csv.js";
import { readFolderRows, readTaskFile } from "./folder.js";
import { readJsonRows } from "./json.js";
import { fileTooLarge, MAX_FILE_BYTES } from "./limits.js";
import { looksLikeMarkdown, readMarkdownRows } from "./markdown.js";
import { FIELDS } from "./vocabulary.js";
import { readWorkbookRows } from "./workbook.js";

/** The options of `readBacklog` and `parseBacklog`. */
export interface BacklogOptions {
  /** Further columns to return, such as the labels of test cases. They are found in any case. */
  keep?: readonly string[];
  /** Such as `{ title: "Feature" }`. Of several columns for the description, the later ones follow under their names. */
  map?: ColumnMap;
}

const ZIP = /^504b0304/;
const OTHER_FORMATS: [RegExp, string][] = [
  [ZIP, "a spreadsheet or a zip archive. Save the sheet as CSV, or use readBacklog, which reads .xlsx"],
  [/^d0cf11e0/, "an old .xls workbook, or one with a password. Save the sheet as CSV or .xlsx"],
  [/^1f8b/, "compressed with gzip. Unpack it first"],
  [/^25504446/, "a PDF. Export the backlog as CSV or JSON"],
  [/^3c(3f786d6c|21(?!2d2d)|68746d6c|727373)/, "XML or HTML. Export the backlog as CSV or JSON"],
];

const signatureOf = (bytes: Buffer): string => bytes.toString("hex", 0, 8);
const headOf = (utf8: Buffer): string => utf8.toString("utf8", 0, 64 * 1024);

/** Without the Ctrl-Z that some Windows tools end a file with, or the code fence of a list copied from a chat. */
function unwrap(utf8: Buffer): Buffer {
  if (utf8.at(-1) === 0x1a) return utf8.subarray(0, -1);
  const opening = /^```\w*(?=\r?\n)/.exec(utf8.toString("latin1", 0, 20))?.[0];
  const closing = /\n```\s*$/.exec(utf8.subarray(-20).toString("latin1"))?.[0];
  return opening && closing ? utf8.subarray(opening.length, -closing.length) : utf8;
}

/** The content decides, since exports often have the wrong extension. A CSV's title can start with a bracket. */
function isJson(utf8: Buffer): boolean {
  const head = headOf(utf8).replace(/^[ \t]*\/\/.*$/gm, "");
  return /^(\{|\/\*|\[\s*($|[[\]{"/]|(null|\d+)\s*[,\]]))/.test(head.trimStart());
}

function decode(content: Uint8Array | string, { warn }: Reading): Buffer {
  const isText = typeof content === "string";
  const bytes = isText
    ? Buffer.from(content.replace(/^\uFEFF+/, ""))
    : Buffer.from(content.buffer, content.byteOffset, content.byteLength);
  if (bytes.length > MAX_FILE_BYTES) throw fileTooLarge();
  const other = OTHER_FORMATS.find(([signature]) => signature.test(signatureOf(bytes)));
  if (other) throw new InputError(`The file is ${other[1]}.`);
  const utf8 = unwrap(isText ? bytes : Buffer.from(decodeText(bytes, warn)));
  if (utf8.every((byte) => byte <= 0x20)) throw new InputError("The file is empty.");
  return utf8;
}

function readTextRows(utf8: Buffer, reading: Reading): Iterable<Row> {
  if (isJson(utf8)) return readJsonRows(utf8, reading);
  // A CSV's cells can hold Markdown, so only the text before the first quoted cell tells the two apart.
  const [head = ""] = headOf(utf8).split(/(?:^|[,;\t|])"/m, 1);
  const isMarkdown = looksLikeMarkdown(head) && !hasCsvHeader(head, reading);
  return isMarkdown ? readMarkdownRows(utf8, reading) : readCsvRows(utf8, reading);
}

function startReading({
  map = {},
  keep = [],
}: BacklogOptions = {}): Reading & { finish(rows: Iterable<Row>): Backlog } {
  const unknown = Object.keys(map).find((key) => !FIELDS.some((field) => field === key));
  if (unknown !== undefined) {
    throw new InputError(
      `There is no field called "${unknown}" to map. The fields are ${FIELDS.join(", ")}.`,
    );
  }
  const warnings = new Set<string>();
  const reading: Reading = { map, warn: (message) => warnings.add(message) };
  return { ...reading, finish: (rows) => ({ ...assemble(rows, reading, keep), warnings: [...warnings] }) };
}

/**
 * Reads CSV, JSON, JSON Lines or Markdown, as trackers export them and people write them.
 * Throws an `InputError` that names the line of the first row that it cannot read.
 */
export function parseBacklog(content: Uint8Array | string, options?: BacklogOptions): Backlog {
  const reading = startReading(options);
  return reading.finish(readTextRows(decode(content, reading), reading));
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

async function readRows(
  source: string | AsyncIterable<Uint8Array>,
  reading: Reading,
): Promise<Iterable<Row>> {
  if (typeof source === "string" && (await stat(source)).isDirectory())
    return readFolderRows(source, reading);
  const bytes = await readWithinLimit(source);
  if (ZIP.test(signatureOf(bytes))) return readWorkbookRows(bytes, reading);
  const utf8 = decode(bytes, reading);
  const mayBeTask = typeof source === "string" && headOf(utf8).startsWith("---");
  const task = mayBeTask && (await readTaskFile(basename(source), utf8.toString(), reading));
  return task ? [task] : readTextRows(utf8, reading);
}

/**
 * `parseBacklog` for a path or a stream, which can also be an `.xlsx` workbook or a folder of Markdown tasks. It
 * stops reading at the limit, and its messages name the file.
 */
export async function readBacklog(
  source: string | AsyncIterable<Uint8Array>,
  options?: BacklogOptions,
): Promise<Backlog> {
  const named = (message: string): string => (typeof source === "string" ? `${source}: ${message}` : message);
  const reading = startReading(options);
  const rows = await readRows(source, reading).catch((cause: unknown) => {
    const isMissing = cause instanceof Error && "code" in cause && cause.code === "ENOENT";
    throw new InputError(named(isMissing ? "There is no such file." : messageOf(cause)), { cause });
  });
  try {
    const backlog = reading.finish(rows);
    return { ...backlog, warnings: backlog.warnings.map(named) };
  } catch (cause) {
    throw cause instanceof InputError ? new InputError(named(cause.message), { cause }) : cause;
  }
}
