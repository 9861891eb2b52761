import type { IndexedFile } from "./index-store.js";
import type { Keyword } from "./query.js";
import { Header, textStart } from "./scan.js";

/** Finds a text's keywords in a stretch of the index. */
export class KeywordCounter {
  /** After `count`: the places of the keywords that it found. */
  readonly found: Int32Array;
  /** After `count`: by keyword, how often it occurs. */
  readonly counts: Int32Array;
  private size = 0;
  /** A bit for each value of a term's top 17 bits. It fits the processor's cache, and turns most entries away. */
  private readonly filter = new Int32Array(1 << 12);
  private readonly keywordOf = new Map<number, number>();

  constructor(keywords: readonly Keyword[]) {
    this.found = new Int32Array(keywords.length);
    this.counts = new Int32Array(keywords.length);
    for (const [index, { terms }] of keywords.entries()) {
      for (const term of terms) {
        this.filter[term >>> 20] = (this.filter[term >>> 20] as number) | (1 << (term >>> 15));
        this.keywordOf.set(term >> 4, index);
      }
    }
  }

  /** Returns how many keywords it found. A later run spends most of its time here, so it allocates nothing. */
  count(entries: Int32Array, from: number, to: number): number {
    const { filter, keywordOf, found, counts } = this;
    for (let index = 0; index < this.size; index++) counts[found[index] as number] = 0;
    let size = 0;
    for (let at = sift(entries, from, to, filter); at < to; at = sift(entries, at + 1, to, filter)) {
      const entry = entries[at] as number;
      const keyword = keywordOf.get(entry >> 4);
      if (keyword === undefined || (entry & 15) === 0) continue;
      if (counts[keyword] === 0) found[size++] = keyword;
      counts[keyword] = (counts[keyword] as number) + (entry & 15);
    }
    this.size = size;
    return size;
  }
}

/** The next place whose entry passes the filter. It is kept this small so that it is compiled early in a short run. */
function sift(entries: Int32Array, from: number, to: number, filter: Int32Array): number {
  let at = from;
  for (; at < to; at++) {
    const entry = entries[at] as number;
    if (((filter[entry >>> 20] as number) >> (entry >> 15)) & 1) break;
  }
  return at;
}

/** Where a text's keywords occur in one part of every file. */
export interface Matches {
  /** File after file, two numbers for each keyword that it holds: the keyword's place, and its count. */
  hits: number[];
  /** Where each file's hits begin, and where the last one's end. */
  starts: Int32Array;
  /** For each keyword, the number of files that hold it. */
  holders: Int32Array;
}

export const HIT_SIZE = 2;

/** Reads every entry of the index once. That is fast enough to need no inverted index, which edits would upset. */
export function matchKeywords(
  files: readonly IndexedFile[],
  counter: KeywordCounter,
  part: "path" | "text",
): Matches {
  const { found, counts } = counter;
  const hits: number[] = [];
  const starts = new Int32Array(files.length + 1);
  const holders = new Int32Array(counts.length);
  files.forEach(({ terms }, place) => {
    const middle = textStart(terms);
    // The sizes between sections pass for terms no more often than two terms share a hash.
    const size =
      part === "text"
        ? counter.count(terms, middle, terms.length)
        : counter.count(terms, Header.Size, middle);
    for (let index = 0; index < size; index++) {
      const keyword = found[index] as number;
      holders[keyword] = (holders[keyword] as number) + 1;
      hits.push(keyword, counts[keyword] as number);
    }
    starts[place + 1] = hits.length;
  });
  return { hits, starts, holders };
}

/** The places of the keywords that one file holds. */
export function keywordsAt({ hits, starts }: Matches, place: number): number[] {
  return hits.slice(starts[place], starts[place + 1]).filter((_, at) => at % HIT_SIZE === 0);
}
