import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { version } from "../../package.json";
import { messageOf } from "../errors.js";
import { digest } from "../thread/fingerprint.js";
import type { Connection } from "./connection.js";

/** A value that one process leaves for the next. It only saves work, and may be lost at any time. */
export interface Cache<T> {
  get(): T | undefined;
  set(value: T): void;
}

/** Keeps nothing without a `location`. A file from another release, board or config is ignored. */
export function openCache<T>(
  { board, workflow, warnOnce }: Connection,
  location: { directory: string; key?: string } | undefined,
  name: string,
  schema: z.ZodType<T>,
): Cache<T> {
  const path = location && join(location.directory, `${name}.json`);
  const key = digest(version, board.id, JSON.stringify(workflow), location?.key);
  return {
    get() {
      try {
        const stored = path && JSON.parse(readFileSync(path, "utf8"));
        return z.object({ key: z.literal(key), value: schema }).parse(stored).value;
      } catch {
        // A file that is missing, half written or outdated means starting afresh.
        return undefined;
      }
    },
    set(value) {
      try {
        if (path) writeFileSync(path, JSON.stringify({ key, value }));
      } catch (error) {
        warnOnce(`Cannot write the cache ${path}: ${messageOf(error)}.`);
      }
    },
  };
}
