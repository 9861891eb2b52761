import { InputError } from "@joan-agents/core";
import type { Header, Reading, Row } from "./columns.js";
import { parseCsv } from "./csv-records.js";
import { findHeader, HEADER_LINES, isFiller, noHeader } from "./table.js";

const DELIMITERS = [",", ";", "\t", "|"];
const HEADER_SEARCH_LENGTH = 256 * 1024;
/** In a list of titles with no other column, a comma is only a comma. */
const NO_DELIMITER = "\x1f";

function splitLine(line: string, delimiter: string): string[] {
  try {
    return parseCsv(line, delimiter)[0]?.cells ?? [];
  } catch {
    return [];
  }
}

/** A line's cells, by the delimiter that gives the most. */
function splitWidest(line: string): { delimiter: string; cells: string[] } {
  return DELIMITERS.map((delimiter) => ({ delimiter, cells: splitLine(line, delimiter) })).reduce(
    (widest, split) => (split.cells.length > widest.cells.length ? split : widest),
  );
}

/** Whether text starts as a table, and not as Markdown: its header is no heading, list item or line of a `|` table. */
export function hasCsvHeader(text: string, { map }: Reading): boolean {
  const lines = text.split("\n", HEADER_LINES);
  const first = lines.findIndex((line) => /^\s*([-*+] |\d+[.)] |\|)|^[-: ]+\|[-:| ]+$/.test(line));
  const above = first < 0 ? lines : lines.slice(0, first);
  const found = findHeader(
    above.map((line) => (/^#+ \w|\|/.test(line) ? [] : splitWidest(line).cells)),
    map,
  );
  return found !== undefined;
}

/** `end` is the offset at which the rows start. */
function findStart(
  text: string,
  { map }: Reading,
): { header: Header; delimiter: string; line: number; end: number } {
  const lines = text.slice(0, HEADER_SEARCH_LENGTH).split(/(?<=\n)/, HEADER_LINES);
  const splits = lines.map(splitWidest);
  const cells = splits.map((split) => split.cells);
  const found = findHeader(cells, map);
  if (!found) {
    if (!lines.some((line) => line.includes("\0"))) throw noHeader(cells, map);
    throw new InputError(
      "The file is not UTF-8 text. Export it as CSV or JSON, or name its encoding with --encoding.",
    );
  }
  const line = found.at + 1;
  const end = lines.slice(0, line).join("").length;
  return { header: found.header, delimiter: splits[found.at]?.delimiter ?? ",", line, end };
}

/** Undoes what spreadsheets do to keep a cell from being read as a formula or a number. */
function cleanCell(cell: string): string {
  return cell
    .trim()
    .replace(/^'(?=[-=+@>])/, "")
    .replace(/^="([^"]*)"$/, "$1");
}

/** The rows of a table with commas, semicolons, tabs or bars between its cells. Empty rows are left out. */
export function* readCsvRows(text: string, reading: Reading): Generator<Row> {
  const { header, delimiter, ...start } = findStart(text, reading);
  const { names, columns } = header;
  const records = parseCsv(
    text.slice(start.end),
    names.length === 1 ? NO_DELIMITER : delimiter,
    start.line + 1,
  );
  const titleAt = columns.title[0] ?? 0;
  for (const { line, cells } of records) {
    const values = cells.map(cleanCell);
    if (isFiller(header, values)) continue;
    if (values.slice(names.length).some((value) => value !== "")) {
      throw new InputError(
        `Line ${line}: the row has ${values.length} cells, and the header has ${names.length}. ` +
          `Put quotes around a cell that holds ${JSON.stringify(delimiter)}.`,
      );
    }
    if (values.length <= titleAt) {
      throw new InputError(
        `Line ${line}: the row ends before the "${names[titleAt]}" column. Fix it or remove it.`,
      );
    }
    yield { line, header, values };
  }
}
