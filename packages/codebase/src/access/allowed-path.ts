import type { Stats } from "node:fs";

/** A path that the file access rules allow. */
export interface AllowedPath {
  /** The path that was asked for, relative to the root and with forward slashes. Empty for the root. */
  path: string;
  /** Where it leads through symbolic links, relative to the root. */
  target: string;
  absolute: string;
  /** Absent when nothing is there. */
  stats: Stats | undefined;
}
