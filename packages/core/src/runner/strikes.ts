import * as z from "zod";
import type { Cache } from "./cache.js";

const KEPT_TASKS = 500;

/** The tasks that last failed at the model, the latest last. `input` is what was judged. */
export const strikesSchema = z.array(z.object({ id: z.string(), input: z.string(), count: z.number() }));

/** Counts each task's failures at the model. Losing the counts only puts off a pause. */
export interface Strikes {
  /** Zero once the task has changed. */
  count(id: string, input: string): number;
  set(id: string, input: string, count: number): void;
  clear(id: string): void;
  /** Moves the tasks that failed to the end, the latest last, so that they hold up no other. */
  failedLast<T extends { id: string }>(queue: T[]): T[];
}

export function openStrikes(cache: Cache<z.infer<typeof strikesSchema>>): Strikes {
  const all = (): z.infer<typeof strikesSchema> => cache.get() ?? [];
  const without = (id: string): z.infer<typeof strikesSchema> => all().filter((each) => each.id !== id);
  return {
    count: (id, input) => all().find((each) => each.id === id && each.input === input)?.count ?? 0,
    set: (id, input, count) => cache.set([...without(id), { id, input, count }].slice(-KEPT_TASKS)),
    clear(id) {
      if (all().some((each) => each.id === id)) cache.set(without(id));
    },
    failedLast(queue) {
      const places = new Map(all().map(({ id }, index) => [id, index + 1]));
      return queue.toSorted((a, b) => (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0));
    },
  };
}
