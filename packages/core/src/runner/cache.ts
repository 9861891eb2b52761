import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { version } from "../../package.json";
import type { Connection } from "../board/connection.js";
import { messageOf } from "../errors.js";
import { digest } from "../thread/fingerprint.js";
import type { RunnerOptions } from "./options.js";

/** A value that saves work and may be lost at any time. */
export interface Cache<T> {
  get(): T | undefined;
  set(value: T): void;
}

/** A cache in memory, and with `location` in a file too. A file from another release, board or config is ignored. */
export function openCache<T>(
  { board, workflow, emit }: Connection,
  location: RunnerOptions["cache"],
  name: string,
  schema: z.ZodType<T>,
): Cache<T> {
  const path = location && join(location.directory, `${name}.json`);
  const key = digest(version, board.id, JSON.stringify(workflow), location?.key);
  let held: { value: T | undefined } | undefined;
  let hasWarned = false;

  function load(): T | undefined {
    try {
      const stored = path && JSON.parse(readFileSync(path, "utf8"));
      return z.object({ key: z.literal(key), value: schema }).parse(stored).value;
    } catch {
      // Missing, torn and outdated files all mean the same: start afresh.
      return undefined;
    }
  }

  return {
    get() {
      held ??= { value: load() };
      return held.value;
    },
    set(value) {
      held = { value };
      try {
        if (path) writeFileSync(path, JSON.stringify({ key, value }));
      } catch (error) {
        if (!hasWarned)
          emit({ type: "warning", message: `Cannot write the cache ${path}: ${messageOf(error)}.` });
        hasWarned = true;
      }
    },
  };
}
