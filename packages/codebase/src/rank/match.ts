import type { IndexedFile } from "./file-index.js";
import type { Clue } from "./query.js";
import { SECTION_HEADER } from "./scan.js";

/** Where a text's clues occur in the index. */
export interface Matches {
  /** File after file, four numbers a hit: the section's place in its file, its words, the clue's place, a count. */
  hits: Int32Array;
  /** Where each file's hits begin, and where the last one's end. */
  starts: Int32Array;
  /** The number of words in each file. */
  words: Int32Array;
  /** For each clue, the number of files that hold it. */
  holders: Int32Array;
  sectionCount: number;
}

export const HIT_SIZE = 4;

/** Reads every entry of the index once. That is fast enough to need no inverted index, which edits would upset. */
export function matchClues(files: readonly IndexedFile[], clues: readonly Clue[]): Matches {
  // A bit for each value of a term's top 17 bits. It fits the processor's cache, and turns most entries away.
  const filter = new Int32Array(1 << 12);
  const clueOf = new Map<number, number>();
  for (const [index, { terms }] of clues.entries()) {
    for (const term of terms) {
      filter[term >>> 20] = (filter[term >>> 20] as number) | (1 << (term >>> 15));
      clueOf.set(term >> 4, index);
    }
  }

  // In a small repository, a large buffer for each ranking would cost more in collections than the ranking does.
  const entries = files.reduce((sum, { sections }) => sum + sections.length, 0);
  const matches: Matches = {
    hits: new Int32Array(Math.min(entries, 1 << 19)),
    starts: new Int32Array(files.length + 1),
    words: new Int32Array(files.length),
    holders: new Int32Array(clues.length),
    sectionCount: 0,
  };
  const lastHolder = new Int32Array(clues.length).fill(-1);
  const passed = new Int32Array(files.reduce((most, { sections }) => Math.max(most, sections.length), 0) + 1);
  for (let file = 0; file < files.length; file++) {
    const { sections } = files[file] as IndexedFile;
    const count = sift(sections, filter, passed);
    const needed = (matches.starts[file] as number) + count * HIT_SIZE;
    if (needed > matches.hits.length) {
      const larger = new Int32Array(needed * 2);
      larger.set(matches.hits);
      matches.hits = larger;
    }
    passed[count] = sections.length;
    record(matches, file, sections, passed, clueOf, lastHolder);
  }
  return matches;
}

/** Notes the places that pass the filter. It is kept this small so that it is compiled early in a short run. */
function sift(sections: Int32Array, filter: Int32Array, passed: Int32Array): number {
  let count = 0;
  for (let at = 0, end = sections.length; at < end; at++) {
    const entry = sections[at] as number;
    passed[count] = at;
    count += ((filter[entry >>> 20] as number) >> (entry >> 15)) & 1;
  }
  return count;
}

/** Turns the places in `passed`, which ends with the file's length, into hits. */
function record(
  matches: Matches,
  file: number,
  sections: Int32Array,
  passed: Int32Array,
  clueOf: ReadonlyMap<number, number>,
  lastHolder: Int32Array,
): void {
  const { hits, holders } = matches;
  let used = matches.starts[file] as number;
  let total = 0;
  let section = 0;
  for (let start = 0, next = 0; start < sections.length; section++) {
    const size = sections[start + 1] as number;
    const first = start + SECTION_HEADER;
    start = first + (sections[start] as number);
    total += size;
    for (let at = passed[next] as number; at < start; at = passed[++next] as number) {
      const entry = sections[at] as number;
      const clue = clueOf.get(entry >> 4);
      if (clue === undefined || at < first) continue;
      if (lastHolder[clue] !== file) holders[clue] = (holders[clue] as number) + 1;
      lastHolder[clue] = file;
      hits[used++] = section;
      hits[used++] = size;
      hits[used++] = clue;
      hits[used++] = entry & 15;
    }
  }
  matches.words[file] = total;
  matches.starts[file + 1] = used;
  matches.sectionCount += section;
}
