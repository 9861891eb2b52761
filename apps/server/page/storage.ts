const PREFIX = "joan-agents:1:";

interface Store {
  get(key: string): string | undefined;
  set(key: string, value: string | undefined): void;
}

/** Wraps a browser's storage. When that is blocked or full, values are kept in memory until the page is left. */
function store(area: "localStorage" | "sessionStorage"): Store {
  const refused = new Map<string, string | undefined>();
  return {
    get(key) {
      try {
        return refused.has(key) ? refused.get(key) : (window[area].getItem(PREFIX + key) ?? undefined);
      } catch {
        return undefined;
      }
    },
    set(key, value) {
      try {
        if (value === undefined) window[area].removeItem(PREFIX + key);
        else window[area].setItem(PREFIX + key, value);
        refused.delete(key);
      } catch {
        refused.set(key, value);
      }
    },
  };
}

/** Shared by all tabs of this server. */
export const browserStore = store("localStorage");

/** Outlasts a reload, but not the tab. */
export const tabStore = store("sessionStorage");

export const randomId = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Calls `listener` when another tab changes this key of `browserStore`. Returns the function that stops it. */
export function onOtherTab(key: string, listener: () => void): () => void {
  const follow = (event: StorageEvent): unknown => event.key === PREFIX + key && listener();
  addEventListener("storage", follow);
  return () => removeEventListener("storage", follow);
}
