import { rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workspace } from "./support/cli.js";

const FILES = 36;

/** 9 MiB in all, which is enough for one helper thread. Each file scores differently. */
const LARGE_TREE = Object.fromEntries(
  Array.from({ length: FILES }, (_, index) => [
    `shop/part${index}.py`,
    `def total${index}():\n${"    discount()\n".repeat(index + 1)}`.padEnd(256 * 1024, "# filler\n"),
  ]),
);

/** Holds the main thread until the helper has taken some files, and then lets it deliver them, or not. */
const WATCHER = `
const threads = require("node:worker_threads");
threads.Worker = class extends threads.Worker {
  constructor(file, options) {
    if (process.env.HELPER === "refused") throw new Error("No threads here.");
    super(file, options);
    const deadline = Date.now() + 30_000;
    while (Atomics.load(options.workerData.taken, 0) < 5 && Date.now() < deadline);
  }
  emit(event, ...values) {
    if (event !== "message") return super.emit(event, ...values);
    if (process.env.HELPER === "lost") return false;
    console.error("delivered", values[0].length);
    return super.emit(event, ...values);
  }
};`;

test.skipIf(availableParallelism() < 2)(
  "a large tree ranks the same whether a helper thread delivers, dies or cannot start",
  async () => {
    const { run, env } = workspace({ ...LARGE_TREE, "watcher.cjs": WATCHER });
    function firstRun(HELPER: string) {
      rmSync(join(env.HOME, ".cache"), { recursive: true, force: true });
      return run(["locate", "discount", "--root", "shop", "--top", `${FILES}`, "--json"], {
        env: { HELPER, NODE_OPTIONS: "--require ./watcher.cjs" },
      });
    }

    const alone = await firstRun("refused");
    expect(JSON.parse(alone.stdout)).toHaveLength(FILES);

    const helped = await firstRun("works");
    expect(Number(/delivered (\d+)/.exec(helped.stderr)?.[1])).toBeGreaterThanOrEqual(5);
    expect(helped.stdout).toBe(alone.stdout);
    expect(await firstRun("lost")).toEqual(alone);
  },
);
