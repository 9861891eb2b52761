import { readFileSync } from "node:fs";
import { asUtf8, isBinary } from "../text-file.js";
import { type FileTerms, scan } from "./scan.js";

/** A file to scan. */
export interface ScanOrder {
  path: string;
  /** The size of its text, or 0 when only its path is worth matching. */
  bytes: number;
}

/** Files that several threads scan together. */
export interface ScanJob {
  root: string;
  orders: readonly ScanOrder[];
  /** One number in shared memory: how many of the orders have been taken. */
  taken: Int32Array;
}

/** A file's place among the orders, and its terms. */
export type Scanned = [number, FileTerms];

/** Empty for a file that cannot be ranked. */
export function scanFile(root: string, { path, bytes }: ScanOrder): FileTerms {
  const source = bytes > 0 ? readSource(root, path) : Buffer.alloc(0);
  return source ? scan(path, source) : new Int32Array(0);
}

/** Scans the files that no other thread has taken, until none is left. */
export function* scanShare({ root, orders, taken }: ScanJob): Generator<Scanned> {
  for (;;) {
    const place = Atomics.add(taken, 0, 1);
    const order = orders[place];
    if (!order) return;
    yield [place, scanFile(root, order)];
  }
}

/** A file's text as UTF-8. `undefined` when it is binary, unreadable or gone. */
export function readSource(root: string, path: string): Buffer | undefined {
  try {
    const bytes = readFileSync(`${root}/${path}`);
    return isBinary(bytes) ? undefined : asUtf8(bytes);
  } catch {
    return undefined;
  }
}
