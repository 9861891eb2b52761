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
  onWait?: (until: number, outage?: Outage) => void,
): Promise<void> {
  for (let outages = 0; ; ) {
    const next = await poll(outages > 0);
    if (next === "stop" || signal?.aborted) return;
    const outage = typeof next === "string" ? undefined : next;
    outages = outage ? outages + 1 : 0;
    if (next === "now") continue;

    const now = clock.now();
    const wait = outage ? backoffMs(outage, outages, intervalMs, now) : intervalMs;
    if (outage) emit(backoffEvent(outage.message, now + wait, now));
    onWait?.(now + wait, outage);
    await clock.sleep(wait, signal);
    if (signal?.aborted) return;
  }
}
