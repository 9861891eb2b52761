// Whether the parsers for joan-mcp's text keep to linear time on hostile input.
import { attempt, FRAGMENTS, PARSERS } from "../packages/board-joan/test/support/hostile-replies.ts";
import { medians, whole } from "./support/rows.mjs";

const BYTES = 2 ** 20;
/** A quadratic parser's time for each byte would grow by this much too. */
const GROWTH = 8;

/** The processor time of every parser on a flood of every fragment. */
function timeFor(bytes) {
  const before = process.cpuUsage();
  for (const fragment of FRAGMENTS) {
    const flood = fragment.repeat(bytes / fragment.length);
    for (const [opening, parse] of PARSERS) attempt(() => parse(`${opening}${flood}"`));
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

export async function measure() {
  const { small, large } = await medians(3, () => ({
    small: timeFor(BYTES / GROWTH),
    large: timeFor(BYTES),
  }));
  return [
    {
      name: `Time per byte of a hostile reply, at ${GROWTH} times the size`,
      ratio: large / small / GROWTH,
      target: 3,
      detail: `${whole(large)} ms against ${whole(small)} ms for ${PARSERS.length} parsers on ${FRAGMENTS.length} floods, the larger of 1 MiB`,
    },
  ];
}
