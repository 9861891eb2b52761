// The index holds no text, only 28-bit hashes of terms. Case and underscores do not count, so that `max_length`,
// `maxLength` and `MAX_LENGTH` are one term.

export const SEED = 0x811c9dc5 | 0;
export const PRIME = 0x01000193;

/** Ends a hash, and leaves its low 4 bits free for a count. */
export function seal(hash: number): number {
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) & ~15;
}

/** The term for a word or an identifier. */
export function wordTerm(word: string): number {
  const bytes = /[^ -~]/.test(word) ? Buffer.from(word).toString("latin1") : word;
  let hash = SEED;
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes.charCodeAt(index);
    if (byte !== 0x5f) hash = Math.imul(hash ^ (byte >= 0x41 && byte <= 0x5a ? byte | 0x20 : byte), PRIME);
  }
  return seal(hash);
}

/** The term for "defines this word". */
export function definitionTerm(word: number): number {
  return seal(word ^ 0x5bd1e995);
}

/** The words in an identifier, split as the scanner splits them: `HTTPServer_v2` has `HTTP`, `Server` and `v2`. */
export function partsOf(identifier: string): string[] {
  if (/^[A-Za-z][a-z\d]+$/.test(identifier)) return [identifier];
  return identifier
    .split(/_+|(?<=[^A-Z_])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/)
    .filter((part) => part.length > 1);
}

/** The name of a file or a folder as one identifier, and the words in it. */
export function wordsOfName(name: string): string[] {
  const words: string[] = name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d\u00c0-\u1fff]+/g) ?? [];
  if (words.length > 1) words.push(words.join(""));
  return words;
}
