import { BoardError } from "@joan-agents/core";

const REMEMBERED_WRITES = 1000;

/** `mayBeDone` says that an earlier attempt failed in a way that leaves open whether the tracker applied it. */
type Attempt<T> = (mayBeDone: boolean) => Promise<T>;

/** Makes each write once for its key, which only some trackers can do themselves. A repeat gets the first one's result. */
export function onceByKey<T>(): (key: string | undefined, attempt: Attempt<T>) => Promise<T> {
  const results = new Map<string, Promise<T>>();
  const isUnsure = (error: unknown): boolean => error instanceof BoardError && error.kind === "unavailable";
  return (key, attempt) => {
    if (key === undefined) return attempt(false);
    const result = results.get(key)?.catch((error: unknown) => attempt(isUnsure(error))) ?? attempt(false);
    results.set(key, result);
    const [oldest = ""] = results.keys();
    if (results.size > REMEMBERED_WRITES) results.delete(oldest);
    return result;
  };
}
