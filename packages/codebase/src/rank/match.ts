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
const TABLE_BITS = 16;

/** Reads every entry of the index once. That is fast enough to need no inverted index, which edits would upset. */
export function matchClues(files: readonly IndexedFile[], clues: readonly Clue[]): Matches {
  const table = termTable(clues);
  const starts = new Int32Array(files.length + 1);
  const words = new Int32Array(files.length);
  const holders = new Int32Array(clues.length);
  const lastHolder = new Int32Array(clues.length).fill(-1);
  let hits = new Int32Array(1 << 18);
  let used = 0;
  let sectionCount = 0;

  for (const [file, { sections }] of files.entries()) {
    const needed = used + sections.length * HIT_SIZE;
    if (needed > hits.length) {
      const larger = new Int32Array(needed * 2);
      larger.set(hits.subarray(0, used));
      hits = larger;
    }
    let total = 0;
    for (let at = 0, section = 0; at < sections.length; section++, sectionCount++) {
      const size = sections[at + 1] as number;
      const end = at + SECTION_HEADER + (sections[at] as number);
      total += size;
      for (
        at = nextCandidate(sections, at + SECTION_HEADER, end, table.terms);
        at < end;
        at = nextCandidate(sections, at + 1, end, table.terms)
      ) {
        const entry = sections[at] as number;
        let slot = entry >>> (32 - TABLE_BITS);
        while (table.terms[slot] !== 0 && table.terms[slot] !== (entry | 15)) slot++;
        if (table.terms[slot] === 0) continue;
        const clue = table.clues[slot] as number;
        if (lastHolder[clue] !== file) holders[clue] = (holders[clue] as number) + 1;
        lastHolder[clue] = file;
        hits[used++] = section;
        hits[used++] = size;
        hits[used++] = clue;
        hits[used++] = entry & 15;
      }
    }
    words[file] = total;
    starts[file + 1] = used;
  }
  return { hits, starts, words, holders, sectionCount };
}

function nextCandidate(sections: Int32Array, from: number, to: number, terms: Int32Array): number {
  let at = from;
  while (at < to && terms[(sections[at] as number) >>> (32 - TABLE_BITS)] === 0) at++;
  return at;
}

/** An open-addressed table from a term, with its low bits set so that it is never 0, to its clue. */
function termTable(clues: readonly Clue[]): { terms: Int32Array; clues: Int32Array } {
  const size = (1 << TABLE_BITS) + clues.reduce((sum, { terms }) => sum + terms.length, 1);
  const table = { terms: new Int32Array(size), clues: new Int32Array(size) };
  for (const [index, { terms }] of clues.entries()) {
    for (const term of terms) {
      let slot = term >>> (32 - TABLE_BITS);
      while (table.terms[slot] !== 0) slot++;
      table.terms[slot] = term | 15;
      table.clues[slot] = index;
    }
  }
  return table;
}
