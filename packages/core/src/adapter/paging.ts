import { BoardError } from "../errors.js";

/** One page of a list. */
export interface Page<Item, Cursor = string> {
  items: Item[];
  /** The cursor, address or number of the next page. Absent on the last. */
  next?: Cursor | null;
}

/** Reached only by a server that ignores the cursor and announces pages for ever. */
const MAX_PAGES = 10_000;

/** The items of every page. `read` gets no cursor for the first. Throws `unavailable` when the pages never end. */
export async function* paged<Item, Cursor extends string | number = string>(
  service: string,
  read: (cursor: Cursor | undefined) => Promise<Page<Item, Cursor>>,
): AsyncGenerator<Item> {
  const followed = new Set<Cursor>();
  let cursor: Cursor | undefined;
  for (;;) {
    const { items, next } = await read(cursor);
    yield* items;
    if (next === undefined || next === null) return;
    if (followed.has(next) || followed.size === MAX_PAGES) {
      throw new BoardError("unavailable", `${service}'s list does not end: it keeps naming a next page.`);
    }
    followed.add(next);
    cursor = next;
  }
}

/** `Array.fromAsync`, which Node 20 lacks. */
export async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const found: Item[] = [];
  for await (const item of items) found.push(item);
  return found;
}
