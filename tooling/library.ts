import type { Options } from "tsup";

/** The build of a published library. `entry` maps each file in `dist` to its source. */
export function library(entry: Record<string, string> = { index: "src/index.ts" }): Options {
  return {
    entry,
    format: "esm",
    target: "node20",
    dts: true,
    clean: true,
    loader: { ".md": "text" },
  };
}
