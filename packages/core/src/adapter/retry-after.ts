/** Trackers count requests by the hour at most. If a limit lasts longer, the next reply says so again. */
export const MAX_WAIT_MS = 3_600_000;
const MIN_WAIT_MS = 1000;
/** As a delay this would be 31 years, so a larger number is a time since the epoch. */
const EPOCH_SECONDS = 1e9;

const capped = (ms: number): number => Math.min(Math.max(ms, MIN_WAIT_MS), MAX_WAIT_MS);

/** The wait until a time in epoch milliseconds, by the server's clock, since ours may be off. An hour at most. */
function waitUntilMs(time: number, headers: Headers): number {
  return capped(time - (Date.parse(headers.get("date") ?? "") || Date.now()));
}

/**
 * The wait that a header asks for, from a second to an hour, or `undefined` when it asks for none. The header may
 * hold seconds, a date, or a time in epoch seconds or milliseconds.
 */
export function retryAfterMs(headers: Headers, name = "retry-after"): number | undefined {
  const value = headers.get(name)?.trim() ?? "";
  if (!/^[-+]?\d*\.?\d+$/.test(value)) {
    const date = Date.parse(value);
    return Number.isNaN(date) ? undefined : waitUntilMs(date, headers);
  }
  const number = Number(value);
  if (number < 0) return undefined;
  if (number < EPOCH_SECONDS) return capped(number * 1000);
  return waitUntilMs(number < EPOCH_SECONDS * 1000 ? number * 1000 : number, headers);
}
