import { useEffect, useState } from "preact/hooks";
import type { TaskDetail } from "../api.js";
import { browserStore, onOtherTab, tabStore } from "../storage.js";

export interface Draft<T> {
  value: T | undefined;
  /** `undefined` discards it. */
  set(value: T | undefined): void;
  /** The current value, for asynchronous code in which `value` may be outdated. */
  latest(): T | undefined;
}

/** Two boards that take turns on one port can use the same id, so the time of creation is part of the key. */
export const keyFor = (what: string, { id, createdAt }: TaskDetail): string => `${what}:${id}:${createdAt}`;

/**
 * Unsent input, which survives updates, reloads and closing the tab. Each tab keeps its own, so none overwrites another's.
 * A tab that has none starts from the one that was typed last.
 */
export function useDraft<T>(name: string): Draft<T> {
  const key = `unsent:${name}`;
  const latest = (): T | undefined => JSON.parse(tabStore.get(key) ?? "null") ?? undefined;
  const [value, setValue] = useState(() => {
    tabStore.set(key, tabStore.get(key) ?? browserStore.get(key));
    return latest();
  });

  function set(next: T | undefined): void {
    const [last, json] = [tabStore.get(key), JSON.stringify(next)];
    if (next !== undefined || browserStore.get(key) === last) browserStore.set(key, json);
    tabStore.set(key, json);
    setValue(next);
  }

  // When another tab sends or discards this very draft, this tab discards it too.
  useEffect(
    () =>
      onOtherTab(key, (now, before) => now === undefined && before === tabStore.get(key) && set(undefined)),
    [key],
  );
  return { value, set, latest };
}
