import type { Stats } from "node:fs";

/** A path that has passed the fence. */
export interface AdmittedPath {
  /** As asked for, in the usual form. Empty for the root. */
  path: string;
  /** Where it leads, relative to the root. */
  target: string;
  absolute: string;
  /** Absent when nothing is there. */
  stats: Stats | undefined;
}
