import { InputError } from "../errors.js";
import { findColumns, foldName, type Row, TITLE_ADVICE } from "./columns.js";
import { scanCsv } from "./csv-scanner.js";
import { MAX_ROWS, tooManyRows } from "./limits.js";

const DELIMITERS = [",", ";", "\t", "|"];
const HEADER_SEARCH = { bytes: 256 * 1024, lines: 100 };

interface Header extends Pick<Row, "names" | "columns"> {
  delimiter: string;
  line: number;
  /** Where the rows start. */
  end: number;
}

function splitLine(line: string, delimiter: string): string[] {
  try {
    const [record] = scanCsv(Buffer.from(line), delimiter);
    return record?.cells() ?? [];
  } catch {
    return [];
  }
}

/** Exports can have a title above the header, so it is the early line that names the most known columns. */
function findHeader(bytes: Buffer): Header {
  const lines = bytes.toString("utf8", 0, HEADER_SEARCH.bytes).split(/(?<=\n|\r(?!\n))/, HEADER_SEARCH.lines);
  let best: { header: Header; score: number } | undefined;
  let end = 0;
  for (const [at, text] of lines.entries()) {
    end += Buffer.byteLength(text);
    for (const delimiter of DELIMITERS) {
      const names = splitLine(text, delimiter);
      const columns = findColumns(names);
      const score = Object.values(columns).filter((found) => found.length > 0).length;
      if (columns.title.length > 0 && score > (best?.score ?? 0)) {
        best = { header: { delimiter, line: at + 1, end, names, columns }, score };
      }
    }
    // What follows a header of several columns is data, whatever it says.
    if (best && best.score > 1) break;
  }
  if (best) return best.header;
  if (lines.some((text) => text.includes("\0")))
    throw new InputError("The file is not text. Export it as CSV or JSON.");
  const first = (lines.find((text) => text.trim() !== "") ?? "").trim().slice(0, 100);
  throw new InputError(`No header names a column for the title. ${TITLE_ADVICE} The file starts: ${first}`);
}

/** Undoes what spreadsheets do to keep a cell from being read as a formula or a number. */
function cleanCell(cell: string): string {
  return cell
    .trim()
    .replace(/\r\n?/g, "\n")
    .replace(/^'(?=[-=+@>])/, "")
    .replace(/^="([^"]*)"$/, "$1");
}

/** The rows of a table with commas, semicolons, tabs or bars between its cells. Empty rows are left out. */
export function* readCsvRows(bytes: Buffer): Generator<Row> {
  const { names, columns, delimiter, ...header } = findHeader(bytes);
  const scan = (): ReturnType<typeof scanCsv> =>
    scanCsv(bytes.subarray(header.end), delimiter, header.line + 1);
  let count = 0;
  for (const _record of scan()) if (++count > MAX_ROWS) throw tooManyRows();

  const folded = names.map(foldName);
  const titleAt = columns.title[0] ?? 0;
  for (const { line, cells: read } of scan()) {
    // In a list of titles with no other column, a comma is only a comma.
    const values = (names.length === 1 ? [read().join(delimiter)] : read()).map(cleanCell);
    const isHeaderAgain = names.length > 1 && folded.every((name, at) => name === foldName(values[at] ?? ""));
    if (isHeaderAgain || values.every((value) => value === "")) continue;
    if (values.slice(names.length).some((value) => value !== "")) {
      throw new InputError(
        `Line ${line}: the row has ${values.length} cells, and the header has ${names.length}. ` +
          `Put quotes round a cell that holds ${JSON.stringify(delimiter)}.`,
      );
    }
    if (values.length <= titleAt) {
      throw new InputError(
        `Line ${line}: the row ends before the "${names[titleAt]}" column. Mend it or remove it.`,
      );
    }
    yield { line, names, columns, values };
  }
}
