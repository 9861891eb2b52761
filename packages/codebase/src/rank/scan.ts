import { findDefinitions } from "./definitions.js";
import { definitionTerm, PRIME, SEED, seal, wordsOfName, wordTerm } from "./terms.js";

/**
 * What the index keeps of a file: a `Header`, an entry for each word of its path, and its text in sections. The first
 * section is the text before any definition, and then there is one for each. A section is its number of entries, its
 * number of words, and its entries. An entry is a term, with a count in its low 4 bits. The first entry of a
 * definition says which name it defines.
 */
export type FileTerms = Int32Array;

/** The positions of the counts with which `FileTerms` begin. */
export enum Header {
  Words,
  Sections,
  PathWords,
  Size,
}

export const SECTION_HEADER = 2;

/** Where the first section is. */
export const textStart = (terms: FileTerms): number => Header.Size + (terms[Header.PathWords] as number);

/** Defining a name counts as this many more uses of it. */
const DEFINING_MENTIONS = 4;

// An enum, because the bundler inlines its members. It would turn constants into variables.
enum Byte {
  Separator,
  Ideograph,
  Continuation,
  Lower,
  Upper,
  Underscore,
}

/** By UTF-8 byte. Digits and the letters of other alphabets count as lower case. */
const CLASSES = new Uint8Array(256)
  .fill(Byte.Lower, 0x30, 0x3a)
  .fill(Byte.Upper, 0x41, 0x5b)
  .fill(Byte.Underscore, 0x5f, 0x60)
  .fill(Byte.Lower, 0x61, 0x7b)
  .fill(Byte.Continuation, 0x80, 0xc0)
  .fill(Byte.Lower, 0xc3, 0xe2)
  .fill(Byte.Ideograph, 0xe3, 0xee);

/** Where each term was last written. Two terms that share a slot only cost a repeated entry. */
const recent = new Int32Array(1 << 12);

let hashes = new Int32Array(0);
let entries = new Int32Array(0);

/** Splits a file at its definitions and counts the terms of each section. */
export function scan(path: string, bytes: Buffer): FileTerms {
  const definitions = findDefinitions(path, bytes);
  const inPath = pathTerms(path);
  const capacity =
    Header.Size + inPath.length + bytes.length + (definitions.length + 1) * (SECTION_HEADER + 3);
  if (entries.length < capacity)
    [hashes, entries] = [new Int32Array(capacity * 2), new Int32Array(capacity * 2)];

  let end: number = Header.Size;
  for (const term of inPath) entries[end++] = term | 1;
  let allWords = 0;
  for (let index = -1; index < definitions.length; index++) {
    const definition = index < 0 ? undefined : definitions[index];
    const to = definitions[index + 1]?.offset ?? bytes.length;
    const words = hashWords(bytes, definition?.offset ?? 0, to, hashes);
    const start = end;
    end += SECTION_HEADER;
    if (definition) {
      const name = wordTerm(definition.name);
      entries[end++] = definitionTerm(name) | 1;
      entries[end++] = name | DEFINING_MENTIONS;
    }
    end = countTerms(hashes, words, entries, end);
    entries[start] = end - start - SECTION_HEADER;
    entries[start + 1] = words;
    allWords += words;
  }
  entries[Header.Words] = allWords;
  entries[Header.Sections] = definitions.length + 1;
  entries[Header.PathWords] = inPath.length;
  return entries.slice(0, end);
}

/** The words of the file's name, then of each folder above it, without extensions. */
function pathTerms(path: string): number[] {
  const names = path.split("/").map((name) => name.replace(/(?<=.)\.[^.]*$/, ""));
  return names.flatMap(wordsOfName).map(wordTerm).reverse();
}

/**
 * Writes the hash of each word and of each part of an identifier, and returns how many there are. A first run
 * spends most of its time here, so this is one pass over the bytes that makes no string.
 */
function hashWords(bytes: Uint8Array, from: number, to: number, out: Int32Array): number {
  const classes = CLASSES;
  const seed = SEED | 0;
  const prime = PRIME | 0;
  let count = 0;

  for (let at = from; at < to; at++) {
    let byte = bytes[at] as number;
    let kind = classes[byte] as Byte;
    if (kind === Byte.Separator) continue;
    if (kind < Byte.Lower) {
      // Scripts without spaces are indexed by each pair of characters.
      if (kind === Byte.Ideograph && at + 6 <= to && classes[bytes[at + 3] as number] === Byte.Ideograph) {
        let pair = seed;
        for (let index = at; index < at + 6; index++)
          pair = Math.imul(pair ^ (bytes[index] as number), prime);
        out[count++] = pair;
      }
      continue;
    }

    const wordStart = at;
    let partStart = at;
    let whole = seed;
    let part = seed;
    let last = Byte.Separator;
    do {
      if (kind >= Byte.Upper) {
        const next = at + 1 < to ? (bytes[at + 1] as number) : 0;
        if (kind === Byte.Underscore || last !== Byte.Upper || (next >= 0x61 && next <= 0x7a)) {
          if (at - partStart > 1) out[count++] = part;
          part = seed;
          partStart = kind === Byte.Underscore ? at + 1 : at;
        }
        byte |= 0x20;
      }
      if (kind !== Byte.Underscore) {
        whole = Math.imul(whole ^ byte, prime);
        part = Math.imul(part ^ byte, prime);
      }
      last = kind;
      if (++at === to) break;
      byte = bytes[at] as number;
      kind = classes[byte] as Byte;
    } while (kind >= Byte.Continuation);

    if (at - wordStart > 1) {
      if (part !== whole && at - partStart > 1) out[count++] = part;
      out[count++] = whole;
    }
    if (kind === Byte.Ideograph) at--;
  }
  return count;
}

/** Writes an entry for each distinct hash from `first` on, and returns where they end. */
function countTerms(words: Int32Array, count: number, out: Int32Array, first: number): number {
  const lastWritten = recent;
  let end = first;
  for (let index = 0; index < count; index++) {
    const term = seal(words[index] as number);
    const at = lastWritten[term >>> 20] as number;
    const entry = at >= first && at < end ? (out[at] as number) : ~term;
    if ((entry & ~15) === term && (entry & 15) < 15) out[at] = entry + 1;
    else {
      lastWritten[term >>> 20] = end;
      out[end++] = term | 1;
    }
  }
  return end;
}
