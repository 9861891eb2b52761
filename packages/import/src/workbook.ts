import { InputError } from "@joan-agents/core";
import { listNames, type Reading, type Row } from "./columns.js";
import { MAX_FILE_BYTES } from "./limits.js";
import { findHeader, HEADER_LINES, isFiller, noHeader } from "./table.js";

const MAX_CELLS = 20_000_000;
const FILLED_CELL = /<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^<>/]*>/g;

function cellText(cell: unknown): string {
  const text = cell instanceof Date ? cell.toJSON() : String(cell ?? "");
  return (text ?? "").replace(/_x000D_\n?|\r\n?/g, "\n").trim();
}

/** The reader makes a sheet a full rectangle, so one stray cell in a far corner would exhaust the memory. */
function refuseVastSheet(xml: string): void {
  let width = 0;
  for (const [, column = "", row] of xml.matchAll(FILLED_CELL)) {
    const place = [...column].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    width = Math.max(width, place);
    if (width * Number(row) <= MAX_CELLS) continue;
    throw new InputError(
      `A sheet spans over 20 million cells by ${column}${row}, the limit for a workbook. Clear the cells outside the table.`,
    );
  }
}

/** The workbook's XML parts, packed anew with their true sizes, since the reader unpacks whatever it is given. */
async function withinLimits(bytes: Buffer): Promise<Buffer> {
  const { strFromU8, unzipSync, zipSync } = await import("fflate");
  let size = 0;
  const parts = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!/\.(xml|rels)$/.test(name)) return false;
      size += originalSize;
      if (size <= MAX_FILE_BYTES) return true;
      throw new InputError(
        "The workbook unpacks to over 100 MiB, the limit for a backlog. Save the sheet as CSV.",
      );
    },
  });
  for (const part of Object.values(parts)) refuseVastSheet(strFromU8(part));
  return Buffer.from(zipSync(parts, { level: 0 }));
}

async function readSheets(bytes: Buffer): Promise<{ name: string; cells: string[][] }[]> {
  const { default: readWorkbook } = await import("read-excel-file/node");
  const sheets = await withinLimits(bytes)
    // Numbers stay text, so that a long id keeps its digits.
    .then((zip) => readWorkbook(zip, { parseNumber: (digits) => digits.replace(/\.0$/, "") }))
    .catch((cause: unknown) => {
      if (cause instanceof InputError) throw cause;
      throw new InputError(
        "The file is a zip archive, and not a readable .xlsx workbook. Save the sheet as CSV or .xlsx.",
        { cause },
      );
    });
  return sheets.map(({ sheet, data }) => ({ name: sheet, cells: data.map((row) => row.map(cellText)) }));
}

/** The rows of the sheet that names the most fields, and of any other sheet with the same columns. */
export async function readWorkbookRows(bytes: Buffer, { map, warn }: Reading): Promise<Row[]> {
  const sheets = (await readSheets(bytes)).filter(({ cells }) => cells.some((row) => row.some(Boolean)));
  if (!sheets[0]) throw new InputError("The file is empty.");
  const tables = sheets.flatMap((sheet) => {
    const found = findHeader(sheet.cells.slice(0, HEADER_LINES), map);
    if (!found) return [];
    const fields = Object.values(found.header.columns).filter((places) => places.length > 0).length;
    return [{ ...sheet, ...found, fields, shape: found.header.names.filter(Boolean).join("\n") }];
  });
  const [best] = tables.toSorted((a, b) => b.fields - a.fields);
  if (!best) throw noHeader(sheets[0].cells.slice(0, HEADER_LINES), map);

  const read = tables.filter(({ shape }) => shape === best.shape);
  const left = sheets.map(({ name }) => name).filter((name) => !read.some((table) => table.name === name));
  if (left.length > 0)
    warn(`Left out the sheets with other columns: ${listNames(left)}. Save one as CSV to import it.`);
  return read.flatMap(({ name, cells, at, header }) => {
    const place = read.length > 1 ? { file: name, scope: name } : {};
    return cells.flatMap((values, row) =>
      row <= at || isFiller(header, values) ? [] : { ...place, line: row + 1, header, values },
    );
  });
}
