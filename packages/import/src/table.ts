import { InputError } from "@joan-agents/core";
import { type ColumnMap, type Header, readHeader, requireMapped, titleAdvice } from "./columns.js";
import { withPlainSpaces } from "./text.js";
import { foldName } from "./vocabulary.js";

/** How many lines from the top are searched for the header. */
export const HEADER_LINES = 100;

function measure(cells: readonly string[], map: ColumnMap) {
  const header = readHeader(cells, map);
  const found = Object.values(header.columns).filter((places) => places.length > 0);
  const filled = cells.filter((cell) => cell.trim() !== "");
  return {
    header,
    fields: found.length,
    known: new Set(found.flat()).size,
    width: filled.length,
    /** Such as `Exported by:` or Excel's `sep=;`. */
    isCaption: /^sep=|:$/.test(filled[0]?.trim() ?? ""),
  };
}

type Line = ReturnType<typeof measure>;

/** Whether an earlier line is the table's real header, which makes this one a row of data. */
function isUnder(line: Line, earlier: Line, followsGap: boolean): boolean {
  if (earlier.isCaption || earlier.width === 0) return false;
  if (line.width === 1 && earlier.width === 1) {
    return !followsGap && !/^(title|summary)$/.test(foldName(line.header.names.join("")));
  }
  if (earlier.width < line.width) return line.fields === 1 && earlier.width > 1 && earlier.known > 0;
  const isAllNames = line.fields > 1 && line.known === line.width;
  return !(isAllNames && (earlier.known === 0 || line.header.columns.id.length > 0));
}

/** Finds the header among a table's first lines. It can have a caption above it, but never a row as wide as itself. */
export function findHeader(
  cells: readonly (readonly string[])[],
  map: ColumnMap,
): { at: number; header: Header } | undefined {
  const lines: Line[] = [];
  let best: (Line & { at: number }) | undefined;
  for (const [at, names] of cells.entries()) {
    const line = measure(names, map);
    const followsGap = lines.at(-1)?.width === 0;
    const isCandidate =
      line.header.columns.title.length > 0 &&
      (line.fields > (best?.fields ?? 0) || (best?.width === 1 && line.known > 1)) &&
      !lines.some((earlier) => isUnder(line, earlier, followsGap));
    if (isCandidate) best = { ...line, at };
    if (best && best.fields > 1 && !best.isCaption) break;
    lines.push(line);
  }
  return best;
}

/** The error for a table with no known title, which lists the columns of its likeliest header. */
export function noHeader(cells: readonly (readonly string[])[], map: ColumnMap): InputError {
  const lines = cells
    .map((names) => measure(names, {}))
    .filter(({ width, isCaption }) => width > 0 && !isCaption);
  const widest = Math.max(...lines.slice(0, 10).map(({ width }) => width));
  const likeliest = lines.find(({ width }) => width > widest / 2);
  const names = likeliest?.header.names ?? [];
  requireMapped(map, names);
  return new InputError(`No header names a column for the title. ${titleAdvice(names)}`);
}

/** Whether a row is empty, or repeats the header as each page of some exports does. */
export function isFiller({ names }: Header, values: readonly string[]): boolean {
  if (values.every((value) => withPlainSpaces(value).trim() === "")) return true;
  return names.length > 1 && names.every((name, at) => foldName(name) === foldName(values[at] ?? ""));
}
