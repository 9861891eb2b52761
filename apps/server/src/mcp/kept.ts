// Keeps what does not fit into one reply, so that the client can ask for it.
import { randomUUID } from "node:crypto";
import type { Image } from "@joan-agents/core";
import { LRUCache } from "lru-cache";

const MAX_CHARACTERS = 64_000_000;

/** The servers of one process share this. A client can only name what it was given, since references are random. */
const kept = new LRUCache<string, string | Image>({
  maxSize: MAX_CHARACTERS,
  sizeCalculation: (value) => (typeof value === "string" ? value : value.data).length,
});

/** Returns the reference under which the value can be found until newer values push it out. */
export function keep(value: string | Image): string {
  const reference = randomUUID();
  kept.set(reference, value);
  return reference;
}

export function findKept(reference: string): string | Image | undefined {
  return kept.get(reference);
}
