import { InputError } from "../errors.js";
import { listNames, type Reading, type Row } from "./columns.js";
import { findHeader, HEADER_LINES, isFiller, noHeader } from "./table.js";

function cellText(cell: unknown): string {
  const text = cell instanceof Date ? cell.toJSON() : String(cell ?? "");
  return (text ?? "").replace(/_x000D_\n?|\r\n?/g, "\n").trim();
}

async function readSheets(bytes: Buffer): Promise<{ name: string; cells: string[][] }[]> {
  const { default: readWorkbook } = await import("read-excel-file/node");
  // Numbers stay text, so that a long id keeps its digits.
  const sheets = await readWorkbook(bytes, { parseNumber: (digits) => digits.replace(/\.0$/, "") }).catch(
    (cause: unknown) => {
      throw new InputError(
        "The file is a zip archive, and not a readable .xlsx workbook. Save the sheet as CSV or .xlsx.",
        { cause },
      );
    },
  );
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
