import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { InputError } from "@joan-agents/core";
import { messageOf } from "@joan-agents/core/internal";
import { assemble, type Backlog } from "./assemble.js";
import type { ColumnMap, Reading, Row } from "./columns.js";
import { hasCsvHeader, readCsvRows } from "./csv.js";
import { readFolderRows, readTaskFile } from "./folder.js";
import { readJsonRows } from "./json.js";
import { fileTooLarge, MAX_FILE_BYTES } from "./limits.js";
import { looksLikeMarkdown, readMarkdownRows } from "./markdown.js";
import { decode, withPlainSpaces } from "./text.js";
import { FIELDS } from "./vocabulary.js";
import { readWorkbookRows } from "./workbook.js";

/** The options of `readBacklog` and `parseBacklog`. */
export interface BacklogOptions {
  /** Further columns to return, such as the labels of test cases. They are found in any case. */
  keep?: readonly string[];
  /** Such as `{ title: "Feature" }`. Of several columns for the description, the later ones follow under their names. */
  map?: ColumnMap;
  /** Such as `windows-1251`. Without it, a file must be UTF-8, or UTF-16 with its byte-order mark. */
  encoding?: string;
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
const headOf = (text: string): string => withPlainSpaces(text.slice(0, 64 * 1024));

/** Without the Ctrl-Z that some Windows tools end a file with, or the code fence of a list copied from a chat. */
function unwrap(text: string): string {
  if (text.endsWith("\x1a")) return text.slice(0, -1);
  const opening = /^```\w*(?=\n)/.exec(text)?.[0];
  const closing = /\n```\s*$/.exec(text.slice(-20))?.[0];
  return opening && closing ? text.slice(opening.length, -closing.length) : text;
}

/** The content decides, since exports often have the wrong extension. A CSV's title can start with a bracket. */
function isJson(text: string): boolean {
  const head = headOf(text).replace(/^[ \t]*\/\/.*$/gm, "");
  return /^(\{|\/\*|\[\s*($|[[\]{"/]|(null|\d+)\s*[,\]]))/.test(head.trimStart());
}

/** The file's text, in which every line ends in `\n`. */
function readText(content: Uint8Array | string, { encoding }: Reading): string {
  const bytes = Buffer.from(content);
  if (bytes.length > MAX_FILE_BYTES) throw fileTooLarge();
  const other = OTHER_FORMATS.find(([signature]) => signature.test(signatureOf(bytes)));
  if (other) throw new InputError(`The file is ${other[1]}.`);
  const decoded = typeof content === "string" ? content.replace(/^\uFEFF+/, "") : decode(bytes, encoding);
  const text = unwrap(decoded.replace(/\r\n?/g, "\n"));
  if (!/\S/.test(text)) throw new InputError("The file is empty.");
  return text;
}

function readTextRows(text: string, reading: Reading): Iterable<Row> {
  if (isJson(text)) return readJsonRows(text, reading);
  // A CSV's cells can hold Markdown, so only the text before the first quoted cell tells the two apart.
  const [head = ""] = headOf(text).split(/(?:^|[,;\t|])"/m, 1);
  const isMarkdown = looksLikeMarkdown(head) && !hasCsvHeader(head, reading);
  return isMarkdown ? readMarkdownRows(text, reading) : readCsvRows(text, reading);
}

function startReading({
  map = {},
  keep = [],
  encoding,
}: BacklogOptions = {}): Reading & { finish(rows: Iterable<Row>): Backlog } {
  const unknown = Object.keys(map).find((key) => !FIELDS.some((field) => field === key));
  if (unknown !== undefined) {
    throw new InputError(
      `There is no field called "${unknown}" to map. The fields are ${FIELDS.join(", ")}.`,
    );
  }
  const warnings = new Set<string>();
  const reading: Reading = { map, encoding, warn: (message) => warnings.add(message) };
  return { ...reading, finish: (rows) => ({ ...assemble(rows, reading, keep), warnings: [...warnings] }) };
}

/**
 * Reads CSV, JSON, JSON Lines or Markdown, as trackers export them and people write them.
 * Throws an `InputError` that names the line of the first row that it cannot read.
 */
export function parseBacklog(content: Uint8Array | string, options?: BacklogOptions): Backlog {
  const reading = startReading(options);
  return reading.finish(readTextRows(readText(content, reading), reading));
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
  const text = readText(bytes, reading);
  const mayBeTask = typeof source === "string" && headOf(text).trimStart().startsWith("---");
  const task = mayBeTask && (await readTaskFile(basename(source), text, reading));
  return task ? [task] : readTextRows(text, reading);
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
