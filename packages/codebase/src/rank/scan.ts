import { findDefinitions } from "./definitions.js";
import { definitionTerm, PRIME, phraseTerm, SEED, seal, wordTerm } from "./terms.js";

/**
 * A file's terms, in sections: the text before the first definition, then one for each definition. A section is
 * its number of entries, its number of words, and its entries. An entry is a term, with a count in its low 4 bits.
 */
export type Sections = Int32Array;

export const SECTION_HEADER = 2;

const SEPARATOR = 0;
const IDEOGRAPH = 1;
const CONTINUATION = 2;
const LOWER = 3;
const UPPER = 4;
const UNDERSCORE = 5;

/** By UTF-8 byte. Digits and the letters of other alphabets count as lower case. */
const CLASSES = new Uint8Array(256)
  .fill(LOWER, 0x30, 0x3a)
  .fill(UPPER, 0x41, 0x5b)
  .fill(UNDERSCORE, 0x5f, 0x60)
  .fill(LOWER, 0x61, 0x7b)
  .fill(CONTINUATION, 0x80, 0xc0)
  .fill(LOWER, 0xc3, 0xe2)
  .fill(IDEOGRAPH, 0xe3, 0xee);

/** Where each term was last written. Two terms that share a slot only cost a repeated entry. */
const recent = new Int32Array(1 << 13);

let scratch = new Int32Array(0);

/** Splits a file at its definitions and counts the terms of each part. */
export function scan(path: string, bytes: Buffer): Sections {
  const definitions = findDefinitions(path, bytes);
  const most = bytes.length + (definitions.length + 1) * (SECTION_HEADER + 2);
  if (scratch.length < most) scratch = new Int32Array(most * 2);

  let end = scanSection(bytes, 0, definitions[0]?.offset ?? bytes.length, scratch, 0, 0);
  for (const [index, { name, offset }] of definitions.entries()) {
    const to = definitions[index + 1]?.offset ?? bytes.length;
    end = scanSection(bytes, offset, to, scratch, end, definitionTerm(wordTerm(name)));
  }
  return scratch.slice(0, end);
}

/** Counts a term in the section whose entries lie from `first` to `end`, and returns the new end. */
function count(out: Int32Array, first: number, end: number, term: number): number {
  const slot = term >>> 19;
  const at = recent[slot] as number;
  if (at >= first && at < end) {
    const entry = out[at] as number;
    if ((entry & ~15) === term && (entry & 15) < 15) {
      out[at] = entry + 1;
      return end;
    }
  }
  recent[slot] = end;
  out[end] = term | 1;
  return end + 1;
}

/** The first run spends most of its time here, so this is one pass over the bytes that makes no string. */
function scanSection(
  bytes: Buffer,
  from: number,
  to: number,
  out: Int32Array,
  start: number,
  defined: number,
): number {
  const first = start + SECTION_HEADER;
  let end = defined === 0 ? first : count(out, first, first, defined);
  let words = 0;
  let previous = 0;
  let beforePrevious = 0;
  let previousEnd = -2;

  for (let at = from; at < to; ) {
    let byte = bytes[at] as number;
    let kind = CLASSES[byte] as number;
    if (kind < LOWER) {
      // Scripts without spaces are indexed by each pair of characters.
      if (kind === IDEOGRAPH && at + 6 <= to && CLASSES[bytes[at + 3] as number] === IDEOGRAPH) {
        let pair = SEED;
        for (let index = at; index < at + 6; index++)
          pair = Math.imul(pair ^ (bytes[index] as number), PRIME);
        end = count(out, first, end, seal(pair));
        words++;
      }
      at++;
      continue;
    }

    const wordStart = at;
    let partStart = at;
    let whole = SEED;
    let part = SEED;
    let last = SEPARATOR;
    do {
      if (kind >= UPPER) {
        const next = at + 1 < to ? (bytes[at + 1] as number) : 0;
        if (kind === UNDERSCORE || last !== UPPER || (next >= 0x61 && next <= 0x7a)) {
          if (at - partStart > 1) end = count(out, first, end, seal(part));
          part = SEED;
          partStart = kind === UNDERSCORE ? at + 1 : at;
        }
        byte |= 0x20;
      }
      if (kind !== UNDERSCORE) {
        whole = Math.imul(whole ^ byte, PRIME);
        part = Math.imul(part ^ byte, PRIME);
      }
      last = kind;
      if (++at === to) break;
      byte = bytes[at] as number;
      kind = CLASSES[byte] as number;
    } while (kind >= CONTINUATION);

    const word = seal(whole);
    if (part !== whole && at - partStart > 1) end = count(out, first, end, seal(part));
    if (at - wordStart > 1) end = count(out, first, end, word);
    words++;

    if (wordStart !== previousEnd + 1 || bytes[previousEnd] !== 0x20) previous = 0;
    else if (beforePrevious !== 0) end = count(out, first, end, phraseTerm(beforePrevious, previous, word));
    beforePrevious = previous;
    previous = word;
    previousEnd = at;
  }
  out[start] = end - first;
  out[start + 1] = words;
  return end;
}
