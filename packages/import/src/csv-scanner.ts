import { InputError } from "@joan-agents/core";
import { MAX_ROW_BYTES, rowTooLarge } from "./limits.js";

const [QUOTE, SPACE, LINE_FEED, CARRIAGE_RETURN] = [0x22, 0x20, 0x0a, 0x0d];
const MOST_CELLS = 20_000;

interface Cell {
  start: number;
  end: number;
  quoted: boolean;
}

/** One record of a table. Its cells are decoded only when they are asked for, so counting records is cheap. */
export interface CsvRecord {
  line: number;
  cells(): string[];
}

/**
 * Splits bytes into records, and leaves out those that hold only delimiters and spaces.
 *
 * csv-parse 7 cannot stand in for this. When strict, it refuses the cells `27" monitor` and `"Save" is grey`. With
 * `relax_quotes`, an unclosed quote swallows the rows below it without an error. In both modes its limit on a
 * record's size does not count delimiters, so a row of millions of empty cells is read to its end.
 */
export function* scanCsv(bytes: Buffer, delimiter: string, firstLine = 1): Generator<CsvRecord> {
  const separator = delimiter.charCodeAt(0);
  const endsLine = (at: number): boolean => bytes[at] === LINE_FEED || bytes[at] === CARRIAGE_RETURN;
  const endsCell = (at: number): boolean => at >= bytes.length || bytes[at] === separator || endsLine(at);
  let line = firstLine;
  let at = 0;

  function skipSpaces(): void {
    while (bytes[at] === SPACE) at++;
  }

  function step(): void {
    if (bytes[at] === LINE_FEED || (bytes[at] === CARRIAGE_RETURN && bytes[at + 1] !== LINE_FEED)) line++;
    at++;
  }

  /** Returns where the closing quote ends, or nothing for a cell such as `"Save" is greyed out`. */
  function skipQuoted(): number | undefined {
    const opened = line;
    let spansCells = false;
    for (at++; at < bytes.length; step()) {
      spansCells ||= endsCell(at);
      if (bytes[at] !== QUOTE || bytes[++at] === QUOTE) continue;
      const end = at;
      skipSpaces();
      if (endsCell(at)) return end;
      if (!spansCells) return undefined;
      break;
    }
    throw new InputError(
      `Line ${opened}: a cell opens with a quote that is not closed at its end. A quote inside such a cell must be doubled ("").`,
    );
  }

  function decode({ start, end, quoted }: Cell): string {
    if (!quoted) return bytes.toString("utf8", start, end);
    return bytes.toString("utf8", start + 1, end - 1).replaceAll('""', '"');
  }

  function scanCell(): Cell {
    const padded = at;
    skipSpaces();
    const start = at;
    const end = bytes[at] === QUOTE ? skipQuoted() : undefined;
    if (end !== undefined) return { start, end, quoted: true };
    while (!endsCell(at)) at++;
    return { start: at > start ? padded : start, end: at, quoted: false };
  }

  for (; at < bytes.length; step()) {
    if (endsLine(at)) continue;
    const record = { line, start: at };
    const cells = [scanCell()];
    while (bytes[at] === separator) {
      at++;
      if (cells.push(scanCell()) > MOST_CELLS) {
        throw new InputError(
          `Line ${record.line}: the row has more than 20,000 cells, the limit for one row.`,
        );
      }
    }
    if (at - record.start > MAX_ROW_BYTES) throw rowTooLarge(record.line);
    if (cells.some(({ start, end, quoted }) => end - start > (quoted ? 2 : 0))) {
      yield { line: record.line, cells: () => cells.map(decode) };
    }
  }
}
