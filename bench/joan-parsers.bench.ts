// How the time of the parsers for joan-mcp's text grows with hostile input. Linear growth is a ratio of 4 per step.
// Usage: npx vitest bench --run bench/joan-parsers
import { bench, describe } from "vitest";
import { attempt, FRAGMENTS, PARSERS } from "../packages/board-joan/test/support/hostile-replies.js";

describe("every parser on a flood of every fragment", () => {
  for (const kib of [256, 1024, 4096]) {
    const floods = FRAGMENTS.map((fragment) => fragment.repeat((kib * 1024) / fragment.length));
    bench(
      `${kib} KiB`,
      () => {
        for (const flood of floods) {
          for (const [opening, parse] of PARSERS) attempt(() => parse(`${opening}${flood}"`));
        }
      },
      { iterations: 3, time: 0, warmupIterations: 1, warmupTime: 0 },
    );
  }
});
