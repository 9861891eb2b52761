// Module hooks. They let a benchmark import TypeScript sources, to reach code that no package exports.
import { readFile } from "node:fs/promises";
import { transform } from "esbuild";

export function resolve(specifier, context, next) {
  const isBetweenSources = context.parentURL?.endsWith(".ts") && specifier.startsWith(".");
  return next(isBetweenSources ? specifier.replace(/\.js$/, ".ts") : specifier);
}

export async function load(url, context, next) {
  if (!url.endsWith(".ts")) return next(url, context);
  const options = { loader: "ts", target: "node20", sourcefile: url };
  const { code } = await transform(await readFile(new URL(url), "utf8"), options);
  return { format: "module", source: code, shortCircuit: true };
}
