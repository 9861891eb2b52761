import { anySignal } from "any-signal";

/**
 * Runs `use` with a signal that aborts when any of `parents` does. On Node 20, `AbortSignal.any` leaves about 60 bytes
 * on a parent for each call, and a service's signal lives for weeks.
 */
export function withLinkedSignal<T>(
  parents: (AbortSignal | undefined)[],
  use: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const signal = anySignal(parents);
  return use(signal).finally(signal.clear);
}
