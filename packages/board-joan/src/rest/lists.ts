import * as z from "zod";
import { looksCapped } from "../api.js";
import { readRecord, wrongShape } from "../records.js";

const ENVELOPES = ["items", "data", "tasks", "columns", "tags", "comments", "attachments", "projects"];

export interface Page<Item> {
  items: Item[];
  total?: number;
}

/** Reads a bare array or a known envelope. Anything else is an error, never an empty list. */
export function readPage<Item>(schema: z.ZodType<Item>, reply: unknown, request: string): Page<Item> {
  const envelope = z.record(z.string(), z.unknown()).safeParse(reply).data ?? {};
  const list = [reply, ...ENVELOPES.map((key) => envelope[key])].find(Array.isArray);
  if (!list) throw wrongShape(request, "not a list");
  const total = typeof envelope.total === "number" ? envelope.total : undefined;
  return { items: readRecord(z.array(schema), list, request), total };
}

/**
 * - `whole`: nothing suggests that there is more.
 * - `paged`: Joan cut the list, and gave the rest when asked.
 * - `doubtful`: it looks cut, and Joan ignores `offset`.
 * - `short`: Joan counts more items than it gives.
 */
export type Extent = "whole" | "paged" | "doubtful" | "short";

/** Asks without a limit, and goes on by offset only while the list looks cut. Joan may not know `offset` at all. */
export async function readAll<Item extends { id: string }>(
  pageAt: (offset: number) => Promise<Page<Item>>,
): Promise<{ items: Item[]; extent: Extent }> {
  const found = new Map<string, Item>();
  const result = (extent: Extent) => ({ items: [...found.values()], extent });
  let firstLength: number | undefined;

  for (let offset = 0; ; ) {
    const { items, total } = await pageAt(offset);
    const before = found.size;
    for (const item of items) found.set(item.id, item);
    offset += items.length;
    firstLength ??= items.length;

    const isShort = total !== undefined && found.size < total;
    // A `total` that equals a round length may count only this page, so it does not end the doubt.
    const mayGoOn = items.length === firstLength && looksCapped(firstLength);
    if (found.size > before && (isShort || mayGoOn)) continue;
    if (isShort) return result("short");
    if (found.size > firstLength) return result("paged");
    return result(mayGoOn ? "doubtful" : "whole");
  }
}
