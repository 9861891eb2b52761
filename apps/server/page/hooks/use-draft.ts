import { useEffect, useState } from "preact/hooks";
import type { TaskDetail } from "../api.js";
import { browserStore, randomId, tabStore } from "../storage.js";

export interface Draft<T> {
  value: T | undefined;
  /** `undefined` discards it. */
  set(value: T | undefined): void;
  /** The current value, for asynchronous code in which `value` may be outdated. */
  latest(): T | undefined;
}

/** Two boards that take turns on one port can use the same id, so the time of creation is part of the key. */
export const keyFor = (what: string, { id, createdAt }: TaskDetail): string => `${what}:${id}:${createdAt}`;

const THIS_TAB = tabStore.get("tab") ?? randomId();
tabStore.set("tab", THIS_TAB);

// The browser releases this lock when the tab closes or crashes.
if (navigator.locks) void navigator.locks.request(THIS_TAB, { mode: "shared" }, () => new Promise(() => {}));
else {
  // Plain HTTP from another machine has no locks, so there a tab says itself when it is open.
  addEventListener("pageshow", () => browserStore.set(`open:${THIS_TAB}`, "yes"));
  addEventListener("pagehide", () => browserStore.set(`open:${THIS_TAB}`, undefined));
}

async function lastClosedOf(tabs: string[]): Promise<string | undefined> {
  const { held = [] } = (await navigator.locks?.query()) ?? {};
  return tabs.findLast((tab) => !held.some(({ name }) => name === tab) && !browserStore.get(`open:${tab}`));
}

/** The copies of a draft that outlast their tabs, by tab. */
const copiesOf = (key: string): Record<string, unknown> => JSON.parse(browserStore.get(key) ?? "{}");

function saveCopy(key: string, tab: string, value: unknown): void {
  const json = JSON.stringify({ ...copiesOf(key), [tab]: value });
  browserStore.set(key, json === "{}" ? undefined : json);
}

/** Unsent input, which survives updates and reloads. It belongs to its tab, and passes to another only once that is closed. */
export function useDraft<T>(name: string): Draft<T> {
  const key = `draft:${name}`;
  const latest = (): T | undefined => JSON.parse(tabStore.get(key) ?? "null") ?? undefined;
  const [value, setValue] = useState(latest);

  function set(next: T | undefined): void {
    saveCopy(key, THIS_TAB, next);
    tabStore.set(key, JSON.stringify(next));
    setValue(next);
  }

  useEffect(() => {
    void lastClosedOf(Object.keys(copiesOf(key))).then((closedTab) => {
      if (closedTab === undefined || latest() !== undefined) return;
      const copy = copiesOf(key)[closedTab] as T | undefined;
      saveCopy(key, closedTab, undefined);
      set(copy);
    });
  }, [key]);
  return { value, set, latest };
}
