// Module hooks. Some groups use what no package publishes: the tests' loopback servers and the scorers' internals.
import { readFile } from "node:fs/promises";
import { transform } from "esbuild";

const TEST_HOOKS = new URL("test-hooks.mjs", import.meta.url).href;

export function resolve(specifier, context, next) {
  if (specifier === "vitest") return next(TEST_HOOKS);
  const isBetweenSources = context.parentURL?.endsWith(".ts") && specifier.startsWith(".");
  return next(isBetweenSources ? specifier.replace(/\.js$/, ".ts") : specifier);
}

export async function load(url, context, next) {
  if (!url.endsWith(".ts")) return next(url, context);
  const options = { loader: "ts", target: "node20", sourcefile: url };
  const { code } = await transform(await readFile(new URL(url), "utf8"), options);
  return { format: "module", source: code, shortCircuit: true };
}
