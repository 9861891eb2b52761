// Tasks that are one Markdown file each, with front matter, as Backlog.md keeps them.
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { InputError } from "@joan-agents/core";
import { messageOf } from "@joan-agents/core/internal";
import { listNames, type Reading, type Row, readHeader } from "./columns.js";
import { fileTooLarge, MAX_FILE_BYTES } from "./limits.js";
import { decode, withPlainSpaces } from "./text.js";

const FRONT_MATTER = /^\s*---[^\S\n]*\n((?:.*\n)*?)---[^\S\n]*(?:\n|$)/;
const readText = (folder: string, file: string, { encoding }: Reading): Promise<string> =>
  readFile(join(folder, file))
    .then((bytes) => decode(bytes, encoding))
    .catch((cause: unknown) => {
      throw new InputError(`${file}: ${messageOf(cause)}`, { cause });
    });
const isMarkdownFile = (name: string): boolean => /\.(md|markdown)$/i.test(name);

async function splitFrontMatter(
  file: string,
  content: string,
): Promise<{ matter?: Record<string, unknown>; body: string }> {
  const text = content.replace(/\r\n?/g, "\n");
  const [whole, source] = FRONT_MATTER.exec(text) ?? [];
  if (whole === undefined || source === undefined) return { body: text };
  const { parseFrontMatter } = await import("./front-matter.js");
  return { matter: parseFrontMatter(file, withPlainSpaces(source)), body: text.slice(whole.length) };
}

function toRow(file: string, matter: Record<string, unknown>, text: string, { map }: Reading): Row {
  const name = basename(file, extname(file));
  const { columns } = readHeader(Object.keys(matter), map);
  // Backlog.md marks its sections with comments, and numbers its criteria "#1", which a tracker would make a link.
  let body = text
    .replace(/^<!-- [A-Z:_]+:(?:BEGIN|END) -->[^\S\n]*\n?/gm, "")
    .replace(/^(-\s\[.\]\s)#\d+\s/gm, "$1")
    .trim();
  const cells = { ...matter };
  if (columns.id.length === 0) cells.id = name.replace(/\s+/g, "-");
  if (columns.title.length === 0) {
    const [heading = "", title = name] = /^#+[^\S\n](.*)/.exec(body) ?? [];
    cells.title = title;
    body = body.slice(heading.length).trim();
  }
  const summary = typeof cells.description === "string" ? cells.description : "";
  cells.description = [summary, body].filter(Boolean).join("\n\n");
  return { file, line: 1, header: readHeader(Object.keys(cells), map), values: Object.values(cells) };
}

/** The row of a file that is one task: its front matter has an id or a status. */
export async function readTaskFile(file: string, text: string, reading: Reading): Promise<Row | undefined> {
  const { matter = {}, body } = await splitFrontMatter(file, text);
  const { id, status } = readHeader(Object.keys(matter), reading.map).columns;
  return id.length + status.length > 0 ? toRow(file, matter, body, reading) : undefined;
}

/** A row for each Markdown file in a folder, or in its `tasks` folder. */
export async function readFolderRows(folder: string, reading: Reading): Promise<Row[]> {
  const entries = (await readdir(folder, { withFileTypes: true })).filter(
    ({ name }) => !name.startsWith("."),
  );
  const files = entries
    .filter((entry) => !entry.isDirectory() && isMarkdownFile(entry.name))
    .map(({ name }) => name);
  const documents = [];
  let size = 0;
  for (const file of files.sort(new Intl.Collator("en", { numeric: true }).compare)) {
    size += (await stat(join(folder, file))).size;
    if (size > MAX_FILE_BYTES) throw fileTooLarge();
    documents.push({
      file,
      ...(await splitFrontMatter(file, await readText(folder, file, reading))),
    });
  }

  const withMatter = documents.filter(({ matter }) => matter);
  const goesDown =
    withMatter.length === 0 && entries.some((entry) => entry.isDirectory() && entry.name === "tasks");
  const tasks = withMatter.length > 0 ? withMatter : documents.filter(({ file }) => !/^readme\./i.test(file));
  const read = new Set(goesDown ? ["tasks"] : tasks.map(({ file }) => file));
  if (read.size === 0) {
    throw new InputError(
      "The folder has no Markdown tasks. Give a folder of .md files, or one CSV, JSON or .xlsx file.",
    );
  }
  const left = entries.map(({ name }) => name).filter((name) => !read.has(name));
  if (left.length > 0)
    reading.warn(`Left out what is not a Markdown task in this folder: ${listNames(left)}.`);
  if (goesDown) return readFolderRows(join(folder, "tasks"), reading);
  return tasks.map(({ file, matter = {}, body }) => toRow(file, matter, body, reading));
}
