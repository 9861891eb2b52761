import type { Keyword } from "./query.js";
import { type FileTerms, Header, textStart } from "./scan.js";

/** Where one keyword occurs: the positions of the documents that hold it, and how often each does. */
export interface Occurrences {
  documents: Int32Array;
  counts: Int32Array;
}

type Field = "path" | "text";

const BUCKETS = 1 << 16;

/** An inverted index: every document's entries, sorted into buckets by the top 16 bits of their term. */
export class Postings {
  private readonly starts = new Int32Array(BUCKETS + 1);
  /** Pairs of an entry and its document's position. */
  private readonly pairs: Int32Array;
  private readonly totals: Int32Array;

  /** With `only`, the index covers just those keywords, and is much quicker to build. */
  constructor(documents: readonly { terms: FileTerms }[], field: Field, only?: readonly Keyword[]) {
    const wanted = new Uint8Array(BUCKETS).fill(only ? 0 : 1);
    for (const term of only?.flatMap(({ terms }) => terms) ?? []) wanted[term >>> 16] = 1;
    const lists = documents.map(({ terms }) => entriesOf(terms, field));

    const { starts } = this;
    for (const entries of lists) countBuckets(entries, wanted, starts);
    for (let bucket = 1; bucket <= BUCKETS; bucket++)
      starts[bucket] = (starts[bucket] as number) + (starts[bucket - 1] as number);
    this.pairs = new Int32Array(2 * (starts[BUCKETS] as number));
    const next = starts.slice();
    for (const [position, entries] of lists.entries())
      fillBuckets(entries, position, wanted, next, this.pairs);
    this.totals = new Int32Array(documents.length);
  }

  find({ terms }: Keyword): Occurrences {
    const { starts, pairs, totals } = this;
    const size = (term: number): number =>
      (starts[(term >>> 16) + 1] as number) - (starts[term >>> 16] as number);
    const capacity = Math.min(
      totals.length,
      terms.reduce((sum, term) => sum + size(term), 0),
    );
    const documents = new Int32Array(capacity);
    let found = 0;
    for (const term of terms) {
      const from = 2 * (starts[term >>> 16] as number);
      for (let at = from, end = from + 2 * size(term); at < end; at += 2) {
        const entry = pairs[at] as number;
        if ((entry & ~15) !== term || (entry & 15) === 0) continue;
        const position = pairs[at + 1] as number;
        if (totals[position] === 0) documents[found++] = position;
        totals[position] = (totals[position] as number) + (entry & 15);
      }
    }
    const counts = new Int32Array(found);
    for (let at = 0; at < found; at++) {
      counts[at] = totals[documents[at] as number] as number;
      totals[documents[at] as number] = 0;
    }
    return { documents: documents.subarray(0, found), counts };
  }
}

/** The entries of a path or of a text. The sizes between sections are mistaken for a term only as often as two hashes collide. */
export function entriesOf(terms: FileTerms, field: Field): Int32Array {
  return field === "text" ? terms.subarray(textStart(terms)) : terms.subarray(Header.Size, textStart(terms));
}

function countBuckets(entries: Int32Array, wanted: Uint8Array, sizes: Int32Array): void {
  for (let at = 0; at < entries.length; at++) {
    const bucket = (entries[at] as number) >>> 16;
    if (wanted[bucket]) sizes[bucket + 1] = (sizes[bucket + 1] as number) + 1;
  }
}

function fillBuckets(
  entries: Int32Array,
  position: number,
  wanted: Uint8Array,
  next: Int32Array,
  pairs: Int32Array,
): void {
  for (let at = 0; at < entries.length; at++) {
    const bucket = (entries[at] as number) >>> 16;
    if (!wanted[bucket]) continue;
    const slot = next[bucket] as number;
    next[bucket] = slot + 1;
    pairs[2 * slot] = entries[at] as number;
    pairs[2 * slot + 1] = position;
  }
}

/** A keyword's share of its weight in BM25. Repeats count for less and less. */
export function bm25(weight: number, count: number, damping: number): number {
  return (weight * count) / (count + damping);
}
