import { InputError } from "@joan-agents/core";
import { type JSONPath, parse, printParseErrorCode, visit } from "jsonc-parser";
import { MAX_ROWS, tooManyRows } from "./limits.js";

const OPTIONS = { allowTrailingComma: true };
/** A parsed value takes far more memory than its text: 20 MiB of `{},` takes 675 MiB. */
const MAX_ITEMS = 5_000_000;
/** Tasks are in the file itself, in a list, or in a list of pages. */
const MAX_LIST_DEPTH = 3;

/** What a JSON file holds. */
export interface JsonValues {
  /** One value, or several that follow each other, as in JSON Lines. */
  values: unknown[];
  /** The line on which an item of a list starts. */
  lineOf(list: unknown[], index: number): number;
}

interface ListPosition {
  path: JSONPath;
  lines: number[];
}

function syntaxError(line: number, cause: string): InputError {
  return new InputError(`Line ${line + 1}: not valid JSON (${cause}).`);
}

/**
 * Checks the syntax and the size before any value is built, and finds what `JSON.parse` does not tell: the lines of
 * the lists' items, and the offsets at which one of the file's values follows another.
 */
function survey(json: string): { lists: ListPosition[]; gaps: number[] } {
  const lists: ListPosition[] = [];
  const gaps: number[] = [];
  // For each open list, the lines of its items. An open object is `undefined`.
  const open: (number[] | undefined)[] = [];
  let listDepth = 0;
  let itemCount = 0;

  function addValue(line: number, isLiteral = false): void {
    const lines = open.at(-1);
    if (lines && lines.push(line + 1) > MAX_ROWS) throw tooManyRows();
    if ((lines || !isLiteral) && ++itemCount > MAX_ITEMS) {
      throw new InputError("The file has more than 5 million values, the limit for JSON. Split it.");
    }
  }

  const visitor: Parameters<typeof visit>[1] = {
    onLiteralValue: (_value, _offset, _length, line) => addValue(line, true),
    onObjectBegin(_offset, _length, line) {
      addValue(line);
      open.push(undefined);
    },
    onObjectEnd: () => open.pop(),
    onArrayBegin(_offset, _length, line, _column, pathOf) {
      addValue(line);
      const lines: number[] = [];
      open.push(lines);
      if (++listDepth <= MAX_LIST_DEPTH) lists.push({ path: pathOf(), lines });
    },
    onArrayEnd() {
      open.pop();
      listDepth--;
    },
    onError(code, offset, _length, line) {
      const name = printParseErrorCode(code);
      if (name === "CommaExpected" && open.length === 1) gaps.push(offset);
      else if (offset < json.length - 1)
        throw syntaxError(line, name.replace(/\B[A-Z]/g, " $&").toLowerCase());
      else throw syntaxError(line - 1, "a bracket is never closed, as when a file was cut short");
    },
  };
  visit(json, visitor, OPTIONS);
  return { lists, gaps };
}

/** Only a file with comments or trailing commas needs the slower parser. */
function parseList(json: string): unknown[] {
  try {
    return JSON.parse(json);
  } catch {
    return parse(json, undefined, OPTIONS);
  }
}

/** Parses JSON or JSON Lines, with comments and trailing commas. */
export function parseJsonValues(text: string): JsonValues {
  const json = `[${text}\n]`;
  try {
    const { lists, gaps } = survey(json);
    const values = parseList([0, ...gaps].map((start, at) => json.slice(start, gaps[at])).join(","));
    const follow = (path: JSONPath): unknown =>
      path.reduce((value: unknown, key) => Object(value)[key], values);
    const lines = new Map(lists.map((list) => [follow(list.path), list.lines]));
    return { values, lineOf: (list, index) => lines.get(list)?.[index] ?? 1 };
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new InputError("The JSON is nested too deeply to read.", { cause });
  }
}
