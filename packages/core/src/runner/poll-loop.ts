import { backoffEvent } from "../board/connection.js";
import { backoffMs, type Outage } from "./failures.js";
import type { Runner } from "./runner.js";

/** When to poll next: at once, after the interval, after backing off from an outage, or never. */
export type NextPoll = "now" | "later" | Outage | "stop";

/** Polls until `poll` says to stop or the runner is stopped. Each outage in a row doubles the wait. */
export async function pollLoop(
  { clock, signal, emit }: Runner,
  intervalMs: number,
  poll: (isRetry: boolean) => Promise<NextPoll>,
): Promise<void> {
  for (let outages = 0; ; ) {
    const next = await poll(outages > 0);
    if (next === "stop" || signal?.aborted) return;
    if (typeof next === "string") {
      outages = 0;
      if (next === "later") await clock.sleep(intervalMs, signal);
    } else {
      const wait = backoffMs(next, ++outages, intervalMs, clock.now());
      emit(backoffEvent(next.message, clock.now() + wait, clock.now()));
      await clock.sleep(wait, signal);
    }
    if (signal?.aborted) return;
  }
}
