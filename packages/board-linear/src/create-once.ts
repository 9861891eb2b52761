import { createHash, randomUUID } from "node:crypto";
import { BoardError } from "@joan-agents/core";

const DERIVED_IDS = 10;

/** The same UUID for the same parts. It has the bits of version 4, the only one that Linear promises to take. */
function derivedId(parts: (string | number)[]): string {
  const hex = createHash("sha256").update(JSON.stringify(parts)).digest("hex");
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

/**
 * Creates an entity under an id derived from `identity`, so that a repeated call creates nothing.
 *
 * The id of a deleted entity can stay taken. So a conflict counts as success only if `find` still sees the entity.
 * Otherwise the next id of a fixed series is used, and a repeated call reaches the same one.
 */
export async function createOnce<Entity>(
  identity: string[],
  steps: {
    /** `undefined` when the id is taken. */
    create(id: string): Promise<Entity | undefined>;
    find(id: string): Promise<Entity | undefined>;
  },
): Promise<Entity> {
  for (let generation = 0; generation <= DERIVED_IDS; generation++) {
    const id = generation < DERIVED_IDS ? derivedId([...identity, generation]) : randomUUID();
    const entity = (await steps.create(id)) ?? (await steps.find(id));
    if (entity) return entity;
  }
  throw new BoardError("unavailable", "Linear reports a conflict even for a new, random id.");
}
