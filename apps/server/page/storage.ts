/** A browser's store, or this page's memory when the store is blocked or full. */
function store(area: "localStorage" | "sessionStorage"): {
  get(key: string): string | undefined;
  set(key: string, value: string | undefined): void;
} {
  const memory = new Map<string, string | undefined>();
  return {
    get(key) {
      try {
        return memory.get(key) ?? window[area].getItem(`joan-agents:1:${key}`) ?? undefined;
      } catch {
        return undefined;
      }
    },
    set(key, value) {
      memory.set(key, value);
      try {
        if (value === undefined) window[area].removeItem(`joan-agents:1:${key}`);
        else window[area].setItem(`joan-agents:1:${key}`, value);
      } catch {
        // It lasts until the page is left.
      }
    },
  };
}

/** Shared by this address's tabs. */
export const browserStore = store("localStorage");

/** Outlasts a reload, but not the tab. */
export const tabStore = store("sessionStorage");
