import { InputError } from "@joan-agents/core";
import { CsvError, parse } from "csv-parse/sync";
import { MAX_ROW_BYTES, MAX_ROWS, rowTooLarge, tooManyRows } from "./limits.js";

const MAX_CELLS = 20_000;

interface CsvRecord {
  line: number;
  cells: string[];
}

const quoted = (cell: string): string => `"${cell.replaceAll('"', '""')}"`;

const unclosedQuote = (line: number): InputError =>
  new InputError(
    `Line ${line}: a cell opens with a quote that is not closed at its end. A quote inside such a cell must be doubled ("").`,
  );

/**
 * Stray quotes are accepted, as in `"Save" is grey`. The parser then leaves the opening quote in the cell, and it does
 * the same when a quote that was never closed has swallowed the cells after it. That case gives `undefined`.
 */
function checkQuotes(cell: string, source: () => string, delimiter: string): string | undefined {
  if (!cell.startsWith('"') || source().includes(quoted(cell))) return cell;
  const beforePadding = cell.trimEnd().slice(1, -1);
  if (cell !== cell.trimEnd() && source().includes(quoted(beforePadding))) return beforePadding;
  return cell.includes("\n") || cell.includes(delimiter) ? undefined : cell;
}

/** The records of a text whose lines end in `\n`, without the empty ones. `firstLine` is the number of its first line. */
export function parseCsv(text: string, delimiter: string, firstLine = 1): CsvRecord[] {
  const bytes = Buffer.from(text);
  const records: CsvRecord[] = [];
  let previous = { lines: 0, empty_lines: 0, bytes: 0 };
  const startLine = (emptyLines: number): number =>
    firstLine + previous.lines + emptyLines - previous.empty_lines;

  function addRecord(values: string[], position: typeof previous): undefined {
    const line = startLine(position.empty_lines);
    if (values.length > MAX_CELLS) {
      throw new InputError(`Line ${line}: the row has more than 20,000 cells, the limit for one row.`);
    }
    let source: string | undefined;
    const readSource = (): string => (source ??= bytes.toString("utf8", previous.bytes, position.bytes));
    const cells = values.map((value) => checkQuotes(value, readSource, delimiter));
    if (!cells.every((cell) => cell !== undefined)) throw unclosedQuote(line);
    if (cells.some(Boolean) && records.push({ line, cells }) > MAX_ROWS) throw tooManyRows();
    previous = position;
  }

  try {
    parse(bytes, {
      delimiter,
      record_delimiter: "\n",
      ltrim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      ignore_last_delimiters: MAX_CELLS + 1,
      max_record_size: MAX_ROW_BYTES,
      on_record: addRecord,
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const line = startLine(Number(error.empty_lines));
    throw error.code === "CSV_MAX_RECORD_SIZE" ? rowTooLarge(line) : unclosedQuote(line);
  }
  return records;
}
