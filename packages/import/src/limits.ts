import { InputError } from "@joan-agents/core";

const MIB = 1024 * 1024;

export const MAX_FILE_BYTES = 100 * MIB;
export const MAX_ROWS = 200_000;
export const MAX_ROW_BYTES = 16 * MIB;

export const fileTooLarge = (): InputError =>
  new InputError("The file is larger than 100 MiB, the limit for a backlog. Split it.");

export const tooManyRows = (): InputError =>
  new InputError("The file has more than 200,000 rows, the limit for a backlog. Split it.");

export const rowTooLarge = (line: number): InputError =>
  new InputError(`Line ${line}: the row is larger than 16 MiB, the limit for one row. Shorten it.`);
