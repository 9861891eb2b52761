/** Visits items in order, several at a time. After a failure it starts no more, lets the begun ones end, and throws. */
export async function inParallel<T>(
  items: readonly T[],
  concurrency: number,
  visit: (item: T) => Promise<void>,
): Promise<void> {
  const waiting = items.values();
  const failures: unknown[] = [];
  async function work(): Promise<void> {
    for (const item of waiting) {
      if (failures.length > 0) return;
      await visit(item).catch((error: unknown) => failures.push(error));
    }
  }
  await Promise.all(Array.from({ length: Math.min(concurrency, items.length) }, work));
  if (failures.length > 0) throw failures[0];
}
