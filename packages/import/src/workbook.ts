import { InputError } from "@joan-agents/core";
import { listNames, type Reading, type Row } from "./columns.js";
import { MAX_FILE_BYTES, MAX_ROWS, tooManyRows } from "./limits.js";
import { findHeader, HEADER_LINES, isFiller, noHeader } from "./table.js";

const CELL_BYTES = 8;

interface Sheet {
  name: string;
  /** The rows that are not empty. */
  rows: { line: number; values: string[] }[];
}

function cellText(cell: unknown): string {
  const text = cell instanceof Date ? cell.toJSON() : String(cell ?? "");
  return (text ?? "").replace(/_x000D_\n?|\r\n?/g, "\n").trim();
}

async function readSheets(bytes: Buffer): Promise<Sheet[]> {
  const { default: readWorkbook } = await import("read-excel-file/node");
  const { withinLimits, workbookTooLarge } = await import("./workbook-limits.js");
  // Numbers stay text, so that a long id keeps its digits.
  const sheets = await readWorkbook(withinLimits(bytes), {
    parseNumber: (digits) => digits.replace(/\.0$/, ""),
  });
  // A workbook stores equal texts once, so its cells can hold far more than its files do.
  let size = 0;
  function readCell(cell: unknown): string {
    size += (typeof cell === "string" ? cell.length : 0) + CELL_BYTES;
    if (size > MAX_FILE_BYTES) throw workbookTooLarge();
    return cellText(cell);
  }
  return sheets.map(({ sheet, data }) => {
    const rows = data.flatMap((cells, at) => {
      const values = cells.map(readCell);
      return values.some(Boolean) ? { line: at + 1, values } : [];
    });
    if (rows.length > MAX_ROWS + HEADER_LINES) throw tooManyRows();
    return { name: sheet, rows };
  });
}

/** The first lines of a sheet, with the empty ones, which set a caption apart from the header. */
function topOf({ rows }: Sheet): string[][] {
  const top = rows.slice(0, HEADER_LINES);
  return Array.from(
    { length: HEADER_LINES },
    (_, at) => top.find(({ line }) => line === at + 1)?.values ?? [],
  );
}

function unreadable(cause: unknown): never {
  if (cause instanceof InputError) throw cause;
  throw new InputError(
    "The file is a zip archive, and not a readable .xlsx workbook. Save the sheet as CSV or .xlsx.",
    {
      cause,
    },
  );
}

/** The rows of the sheet that names the most fields, and of any other sheet with the same columns. */
export async function readWorkbookRows(bytes: Buffer, { map, warn }: Reading): Promise<Row[]> {
  const sheets = (await readSheets(bytes).catch(unreadable)).filter(({ rows }) => rows.length > 0);
  if (!sheets[0]) throw new InputError("The file is empty.");
  const tables = sheets.flatMap((sheet) => {
    const found = findHeader(topOf(sheet), map);
    if (!found) return [];
    const fields = Object.values(found.header.columns).filter((places) => places.length > 0).length;
    return [{ ...sheet, ...found, fields, shape: found.header.names.filter(Boolean).join("\n") }];
  });
  const [best] = tables.toSorted((a, b) => b.fields - a.fields);
  if (!best) throw noHeader(topOf(sheets[0]), map);

  const read = tables.filter(({ shape }) => shape === best.shape);
  const left = sheets.map(({ name }) => name).filter((name) => !read.some((table) => table.name === name));
  if (left.length > 0)
    warn(`Left out the sheets with other columns: ${listNames(left)}. Save one as CSV to import it.`);
  return read.flatMap(({ name, rows, at, header }) => {
    const place = read.length > 1 ? { file: name, scope: name } : {};
    return rows
      .filter(({ line, values }) => line > at + 1 && !isFiller(header, values))
      .map((row) => ({ ...place, ...row, header }));
  });
}
