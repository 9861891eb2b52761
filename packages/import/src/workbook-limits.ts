// A workbook of a few kilobytes can describe more than fits in memory, so it is measured before it is read.
import { InputError } from "@joan-agents/core";
import { strFromU8, unzipSync, zipSync } from "fflate";
import { Parser } from "saxen";
import { MAX_FILE_BYTES } from "./limits.js";

const MAX_CELLS = 10_000_000;
/** The reader's smallest array for a row takes as much memory as this many cells. */
const MIN_ROW_WIDTH = 20;
const EMPTY_ROW_WIDTH = 3;

export const workbookTooLarge = (): InputError =>
  new InputError("The workbook unpacks to over 100 MiB, the limit for a backlog. Split it.");

const withoutPrefix = (name: string): string => name.slice(name.indexOf(":") + 1);

/** The row and column of an address such as `B7`, or of a row's number. */
function readAddress(address: string): { row: number; column: number } {
  const [, letters = "", digits] = /^([A-Z]*)(\d*)$/.exec(address) ?? [];
  if (digits === undefined) throw new Error(`"${address}" is not the address of a cell.`);
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits), column };
}

/**
 * The reader makes each sheet a full rectangle, so one stray cell in a far corner costs billions of cells. This counts
 * them with the XML parser that the reader is built on, and throws when there are more than `allowed`.
 */
function countCells(xml: string, allowed: number): number {
  const filled = { rows: 0, columns: MIN_ROW_WIDTH };
  let [lastRow, column, count] = [0, 0, 0];
  let address = "";
  const parser = new Parser();
  parser.on("openTag", (name, attributes, decode) => {
    const tag = withoutPrefix(name);
    if (tag === "row" || tag === "c") {
      if (tag === "row") lastRow++;
      column = 0;
      for (const [key, value] of Object.entries(attributes())) {
        if (withoutPrefix(key) !== "r") continue;
        address = decode(value);
        const position = readAddress(address);
        lastRow = Math.max(lastRow, position.row);
        column = Math.max(column, position.column);
      }
    } else if (tag === "v" || tag === "is") {
      filled.rows = lastRow;
      filled.columns = Math.max(filled.columns, column);
    }
    count = Math.max(filled.rows * filled.columns, lastRow * EMPTY_ROW_WIDTH);
    if (count <= allowed) return;
    throw new InputError(
      `The workbook spans over 10 million cells, the limit, when it reaches ${address}. Delete the rows and columns outside the table.`,
    );
  });
  parser.parse(xml);
  return count;
}

/** The workbook's XML files, packed again with their true sizes, because the reader unpacks whatever it is given. */
export function withinLimits(bytes: Buffer): Buffer {
  let size = 0;
  const files = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!/\.(xml|rels)$/.test(name)) return false;
      size += originalSize;
      if (size > MAX_FILE_BYTES) throw workbookTooLarge();
      return true;
    },
  });
  let allowed = MAX_CELLS;
  for (const file of Object.values(files)) allowed -= countCells(strFromU8(file), allowed);
  return Buffer.from(zipSync(files, { level: 0 }));
}
