import { setImmediate as nextTurn } from "node:timers/promises";

/**
 * Visits items in order, several at a time. A visit can call `stepAside` to let the next one begin while it ends.
 * After a failure it starts no more, lets the begun ones end, and throws.
 */
export async function inParallel<T>(
  items: readonly T[],
  concurrency: number,
  visit: (item: T, stepAside: () => Promise<void>) => Promise<void>,
): Promise<void> {
  const waiting = items.values();
  const failures: unknown[] = [];
  let begun = 0;
  let lastLull = Promise.resolve();

  /** Ends when no visit has begun for two turns of the event loop, which is what one takes to send its request. */
  async function lull(): Promise<void> {
    let seen: number;
    do {
      seen = begun;
      await nextTurn();
      await nextTurn();
    } while (seen !== begun);
  }

  async function stepAside(next: () => void): Promise<void> {
    // Whoever asks for one at a time means it.
    if (concurrency === 1) return;
    next();
    // One ending in each lull, so that a burst of them holds up no request.
    lastLull = lastLull.then(lull);
    await lastLull;
  }

  async function work(): Promise<void> {
    let previous: Promise<unknown> | undefined;
    for (const item of waiting) {
      if (failures.length > 0) break;
      begun++;
      const earlier = previous;
      await new Promise<void>((next) => {
        previous = visit(item, () => stepAside(next))
          .catch((error: unknown) => failures.push(error))
          .finally(next);
      });
      // Only one visit of each worker may lag, so that slow endings do not pile up.
      await earlier;
    }
    await previous;
  }

  await Promise.all(Array.from({ length: Math.min(concurrency, items.length) }, work));
  if (failures.length > 0) throw failures[0];
}
