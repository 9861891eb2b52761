/** In characters of JSON. Enough for some thousands of issues with their threads. */
const CAPACITY = 2 ** 25;

/** A map that forgets what was used least recently, so that memory stays flat however long it runs. */
export function createReplyCache<Value>(): {
  get(url: string): Value | undefined;
  set(url: string, value: Value): void;
  delete(url: string): void;
} {
  const entries = new Map<string, { value: Value; size: number }>();
  let total = 0;

  function drop(url: string): void {
    total -= entries.get(url)?.size ?? 0;
    entries.delete(url);
  }

  return {
    get(url) {
      const entry = entries.get(url);
      if (entry && entries.delete(url)) entries.set(url, entry);
      return entry?.value;
    },
    set(url, value) {
      drop(url);
      const size = url.length + JSON.stringify(value).length;
      entries.set(url, { value, size });
      total += size;
      for (const oldest of entries.keys()) {
        if (total <= CAPACITY) break;
        drop(oldest);
      }
    },
    delete: drop,
  };
}
