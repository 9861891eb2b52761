import { setImmediate as nextTurn } from "node:timers/promises";
import type { Clock } from "../clock.js";

/** A clock that moves only when it is told to, or when something sleeps on it. */
export interface ManualClock extends Clock {
  /** The length of each sleep so far, in milliseconds. */
  readonly sleeps: number[];
  advance(ms: number): void;
}

/** A clock whose sleeps take no real time. It starts at `start`, in epoch milliseconds, or at the present. */
export function manualClock(start: number = Date.now()): ManualClock {
  const sleeps: number[] = [];
  let time = start;
  return {
    sleeps,
    now: () => time,
    advance(ms) {
      time += ms;
    },
    async sleep(ms, signal) {
      if (signal?.aborted) return;
      sleeps.push(ms);
      time += Math.max(0, ms);
      // A loop that only sleeps must not starve the timers and I/O that would end it.
      await nextTurn();
    },
  };
}
