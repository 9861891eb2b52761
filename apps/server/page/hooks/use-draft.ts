import { useState } from "preact/hooks";
import { tabStore } from "../storage.js";

/** Unsent input, which outlasts updates, navigation and reloads. Setting `undefined` discards it. */
export function useDraft<T>(key: string, initial: T): [T, (draft: T | undefined) => void, () => T] {
  const [blank] = useState(initial);
  const latest = (): T => JSON.parse(tabStore.get(`draft:${key}`) ?? "null") ?? blank;
  const [draft, setDraft] = useState(latest);

  function save(next: T | undefined): void {
    tabStore.set(`draft:${key}`, JSON.stringify(next));
    setDraft(next ?? blank);
  }
  return [draft, save, latest];
}
