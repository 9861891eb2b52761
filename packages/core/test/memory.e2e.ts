import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { beforeAll, expect, it } from "vitest";
import { runs, SOAK_TIMEOUT } from "./support/schedules.js";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const PROBE = here("../node_modules/.cache/test/memory-probe.mjs");
const COUNT = runs(1000, 10_000);
/** Room for caches that, in a short run, are still filling. */
const ALLOWANCE = 512 * 1024;

beforeAll(async () => {
  const entryPoints = [here("support/memory-probe.ts")];
  await build({
    entryPoints,
    outfile: PROBE,
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
  });
});

async function probe(mode: "polls" | "events") {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [
    "--expose-gc",
    // Compiled code comes and goes by some 300 KB from run to run.
    "--no-opt",
    "--no-flush-bytecode",
    PROBE,
    mode,
    `${COUNT}`,
  ]);
  // Node warns there of listeners that pile up.
  expect(stderr).toBe("");
  const { heap, outcomes } = JSON.parse(stdout);
  if (process.env.JOAN_AGENTS_SOAK)
    console.log(`Heap before and after ${COUNT} ${mode}: ${heap.join(", ")} bytes`);
  return { growth: heap[1] - heap[0], outcomes };
}

it("idle polls leave memory flat", { timeout: SOAK_TIMEOUT }, async () => {
  const { growth, outcomes } = await probe("polls");
  expect(outcomes.idle).toBeGreaterThan(2 * COUNT);
  expect(growth).toBeLessThan(ALLOWANCE);
});

it("events leave memory flat", { timeout: SOAK_TIMEOUT }, async () => {
  const { growth, outcomes } = await probe("events");
  expect(outcomes["needs-clarification"]).toBeGreaterThan(COUNT / 5);
  expect(outcomes["plan-created"]).toBeGreaterThan(COUNT / 50);
  expect(growth).toBeLessThan(ALLOWANCE);
});
