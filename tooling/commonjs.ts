import { mkdirSync, writeFileSync } from "node:fs";
import { transform } from "esbuild";
import type { Options } from "tsup";

const CHUNK_IMPORT = /\bimport\(("\.\/[\w-]+\.js")\)/g;

/**
 * Turns the chunks of an ESM bundle into CommonJS, which Node starts without its ESM loader. esbuild splits only ESM.
 * tsup's own conversion would also turn the `import()` of a user's board into `require`, which not every module allows.
 */
export function asCommonJs(): NonNullable<Options["plugins"]>[number] {
  return {
    name: "as-commonjs",
    async renderChunk(esm) {
      const source = esm
        .replace(CHUNK_IMPORT, "Promise.resolve().then(() => require($1))")
        .replaceAll("import.meta.url", 'require("node:url").pathToFileURL(__filename).href');
      const { code } = await transform(source, {
        format: "cjs",
        target: "node20",
        minifyWhitespace: true,
        banner: '"use strict";',
        logOverride: { "empty-import-meta": "error" },
      });
      return { code };
    },
    buildEnd() {
      mkdirSync("dist", { recursive: true });
      writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
    },
  };
}
