import { LRUCache } from "lru-cache";
import { systemClock } from "../clock.js";

/** The answer that is kept under `key`, or else that of `lookUp`. */
export type LookUpCache<Value> = (key: string | number, lookUp: () => Promise<Value>) => Promise<Value>;

/**
 * Keeps the latest 10,000 answers, each for `ttlMs` or else indefinitely. Concurrent callers share one look-up, and a
 * look-up that fails is not kept.
 */
export function lookUpCache<Value>(ttlMs?: number): LookUpCache<Value> {
  const answers = new LRUCache<string | number, Promise<Value>>({
    max: 10_000,
    ttl: ttlMs,
    ttlResolution: 0,
    perf: systemClock,
  });
  return (key, lookUp) => {
    const known = answers.get(key);
    if (known) return known;
    const answer = lookUp();
    answers.set(key, answer);
    answer.catch(() => answers.delete(key));
    return answer;
  };
}
