import { LRUCache } from "lru-cache";

const REMEMBERED_WRITES = 1000;
/** The tracker's clock can be behind this machine's or the browser's. */
const CLOCK_SKEW_MS = 60_000;

/** How a request names its write. `firstSentAt` marks a repeat, which a restarted server could not tell otherwise. */
interface Repeatable {
  idempotencyKey?: string;
  firstSentAt?: string;
}

/** `since` is given when an earlier attempt may have been applied. That attempt's result is newer than this time. */
type Attempt<T> = (since?: string) => Promise<T>;

/** Makes each write once for its key, which only some trackers can do themselves. A repeat gets the first one's result. */
export function onceByKey<T>(): (request: Repeatable, attempt: Attempt<T>) => Promise<T> {
  const writes = new LRUCache<string, { sentAt: number; result: Promise<T> }>({ max: REMEMBERED_WRITES });
  return ({ idempotencyKey: key, firstSentAt }, attempt) => {
    if (key === undefined) return attempt();
    const last = writes.get(key);
    const sentAt = last?.sentAt ?? (firstSentAt ? Date.parse(firstSentAt) : Date.now());
    const again = (): Promise<T> => attempt(new Date(sentAt - CLOCK_SKEW_MS).toISOString());
    const result = last?.result.catch(again) ?? (firstSentAt ? again() : attempt());
    writes.set(key, { sentAt, result });
    return result;
  };
}
