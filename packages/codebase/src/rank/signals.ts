import type { FileKind } from "../file-kind.js";
import type { IndexedFile } from "./file-index.js";
import { HIT_SIZE, type Matches, matchClues } from "./match.js";
import { findMentions } from "./mentions.js";
import type { Clue } from "./query.js";
import { wordsOfName, wordTerm } from "./terms.js";

/** The evidence for one file. All but `size` run from 0 to 1. */
export interface Signals {
  /** BM25 of the whole text over the file. */
  words: number;
  /** BM25 of the title alone. */
  title: number;
  /** BM25 of the file's best definition. */
  definition: number;
  /** The text names things that the file defines. */
  names: number;
  /** The text shares words with the path. */
  pathWords: number;
  /** The text gives the path. */
  path: number;
  module: number;
  frame: number;
  /** The logarithm of the number of words: large files are changed more often. */
  size: number;
}

/** A file that matches the text at all. */
export interface Candidate {
  /** Its place among the indexed files. */
  place: number;
  file: IndexedFile;
  signals: Signals;
}

/** A text's clues, weighed against one repository. */
export class Evidence {
  private readonly matches: Matches;
  /** By clue: the inverse document frequency of its word. */
  private readonly rarity: Float64Array;
  /** By clue: what it adds to `words`, `title` and `names`, and what being named adds to a definition. */
  private readonly weights: Record<"words" | "title" | "names" | "named", Float64Array>;
  private readonly wordClues = new Map<number, number>();
  private readonly meanFileWords: number;
  private readonly meanSectionWords: number;
  /** All zeros between uses. */
  private readonly counts: Int32Array;
  /** By clue: the number of paths that hold it. */
  private readonly pathHolders: Int32Array;
  private readonly pathClueCache = new Map<string, number[]>();

  constructor(
    private readonly files: readonly IndexedFile[],
    readonly clues: readonly Clue[],
  ) {
    this.matches = matchClues(files, clues);
    const { holders, words, sectionCount } = this.matches;
    for (const [index, { kind, terms }] of clues.entries()) {
      if (kind === "word") for (const term of terms) this.wordClues.set(term, index);
    }
    const byClue = (value: (clue: Clue, index: number) => number): Float64Array =>
      new Float64Array(clues.map(value));
    // In a handful of files, a word that all of them hold still means something.
    const idf = (index: number): number => Math.log((files.length + 10) / ((holders[index] ?? 0) + 0.5));
    const asName = ({ kind, isCode }: Clue): number => (kind !== "name" ? 0 : isCode ? 1 : 0.3);

    this.rarity = byClue((_, index) => idf(index));
    this.weights = {
      words: byClue((clue, index) => (clue.kind === "word" ? idf(index) * emphasis(clue) : 0)),
      title: byClue((clue, index) => (clue.kind === "word" && clue.inTitle ? idf(index) : 0)),
      names: byClue((clue, index) => {
        const word = this.wordClues.get(wordTerm(clue.text));
        return (
          (asName(clue) * emphasis(clue) * (word === undefined ? 1 : idf(word))) /
          Math.sqrt(holders[index] || 1)
        );
      }),
      named: byClue((clue, index) => asName(clue) * idf(index) * (clue.inTitle ? 1 : 0.5)),
    };
    const total = words.reduce((sum, count) => sum + count, 1);
    this.meanFileWords = total / (words.filter(Boolean).length || 1);
    this.meanSectionWords = total / (sectionCount || 1);
    this.pathHolders = new Int32Array(clues.length);
    this.counts = new Int32Array(clues.length);
  }

  /** `text` is searched for paths. Each signal is scaled so that its best file, given `share`, has about 1. */
  candidates(text: string, share: Record<FileKind, number>): Candidate[] {
    const { files } = this;
    const mentions = findMentions(
      files.map(({ path }) => path),
      text,
    );
    const inPaths = files.map(({ path }) => this.pathClues(path));
    const { pathHolders } = this;
    for (const clues of inPaths) for (const clue of clues) pathHolders[clue] = (pathHolders[clue] ?? 0) + 1;
    const pathWeights = this.clues.map(
      (clue, index) =>
        Math.log(1 + files.length / (pathHolders[index] || 1)) *
        emphasis(clue) *
        Math.sqrt(this.rarity[index] ?? 0),
    );

    const candidates: Candidate[] = [];
    const most = { words: 1e-9, title: 1e-9, definition: 1e-9, names: 0, pathWords: 1e-9 };
    files.forEach((file, place) => {
      const signals = this.contentSignals(place);
      for (const clue of inPaths[place] ?? []) signals.pathWords += pathWeights[clue] ?? 0;
      const mention = mentions.get(place);
      if (mention) Object.assign(signals, mention);
      else if (signals.words + signals.names + signals.pathWords === 0) return;
      candidates.push({ place, file, signals });
      const weight = share[file.kind];
      most.words = Math.max(most.words, signals.words * weight);
      most.title = Math.max(most.title, signals.title * weight);
      most.definition = Math.max(most.definition, signals.definition * weight);
      most.names = Math.max(most.names, signals.names * weight);
      most.pathWords = Math.max(most.pathWords, signals.pathWords * weight);
    });
    for (const { signals } of candidates) {
      signals.words = Math.min(1, signals.words / most.words);
      signals.title = Math.min(1, signals.title / most.title);
      signals.definition = Math.min(1, signals.definition / most.definition);
      // A name that many files define, or that is a common word, must not look strong for want of a rival.
      signals.names = Math.min(1, signals.names / (most.names + 3));
      signals.pathWords = Math.min(1, signals.pathWords / most.pathWords);
    }
    return candidates;
  }

  /** The clues that a file holds, the most telling first. */
  cluesIn(place: number): { clue: Clue; holders: number }[] {
    const { hits, starts, holders } = this.matches;
    const found = new Set<number>();
    for (let at = starts[place] ?? 0; at < (starts[place + 1] ?? 0); at += HIT_SIZE)
      found.add(hits[at + 2] ?? 0);
    const { words, title, names } = this.weights;
    const weight = (index: number): number => (words[index] ?? 0) + (title[index] ?? 0) + (names[index] ?? 0);
    return [...found]
      .sort((a, b) => weight(b) - weight(a))
      .map((index) => ({ clue: this.clues[index] as Clue, holders: holders[index] ?? 0 }));
  }

  /** The clues in a path, less those that many paths hold, such as the project's name. */
  tellingPathClues(path: string): Clue[] {
    const many = Math.max(5, this.files.length / 4);
    return this.pathClues(path).flatMap((index) =>
      (this.pathHolders[index] ?? 0) > many ? [] : (this.clues[index] ?? []),
    );
  }

  /** The clues among the words of a path. */
  private pathClues(path: string): number[] {
    let found = this.pathClueCache.get(path);
    if (!found) {
      const slash = path.lastIndexOf("/");
      const dot = path.lastIndexOf(".");
      found = slash < 0 ? [] : this.pathClues(path.slice(0, slash));
      for (const word of wordsOfName(path.slice(slash + 1, dot > slash + 1 ? dot : undefined))) {
        const clue = this.wordClues.get(wordTerm(word));
        if (clue !== undefined && !found.includes(clue)) found = [clue, ...found];
      }
      this.pathClueCache.set(path, found);
    }
    return found;
  }

  /** Scores the sections of a file that hold a clue, and returns the best score. */
  scoreSections(place: number, each?: (section: number, score: number) => void): number {
    const { hits, starts } = this.matches;
    const { named } = this.weights;
    const end = starts[place + 1] as number;
    let best = 0;
    for (let from = starts[place] as number, to = from; from < end; from = to) {
      while (to < end && hits[to] === hits[from]) to += HIT_SIZE;
      const damping = 0.6 + (0.6 * (hits[from + 1] as number)) / this.meanSectionWords;
      const score = this.wordsIn(from, to, damping) + (named[hits[from + 2] as number] as number);
      each?.(hits[from] as number, score);
      if (score > best) best = score;
    }
    return best;
  }

  private contentSignals(place: number): Signals {
    const { counts, weights } = this;
    const { hits, starts, words } = this.matches;
    const from = starts[place] as number;
    const to = starts[place + 1] as number;
    const size = words[place] as number;
    const length = 0.25 + (0.75 * size) / this.meanFileWords;
    let inText = 0;
    let inTitle = 0;
    let named = 0;
    this.count(from, to);
    for (let at = from; at < to; at += HIT_SIZE) {
      const clue = hits[at + 2] as number;
      const count = counts[clue] as number;
      if (count === 0) continue;
      inText += bm25(weights.words[clue] as number, count, 3 * length);
      inTitle += bm25(weights.title[clue] as number, count, 1.2 * length);
      named += weights.names[clue] as number;
      counts[clue] = 0;
    }
    return {
      words: inText,
      title: inTitle,
      definition: this.scoreSections(place),
      names: named,
      pathWords: 0,
      path: 0,
      module: 0,
      frame: 0,
      size: Math.log(1 + size),
    };
  }

  /** The sum of the clues' weights over one section's hits. */
  private wordsIn(from: number, to: number, damping: number): number {
    const { counts } = this;
    const { hits } = this.matches;
    let sum = 0;
    this.count(from, to);
    for (let at = from; at < to; at += HIT_SIZE) {
      const clue = hits[at + 2] as number;
      sum += bm25(this.weights.words[clue] as number, counts[clue] as number, damping);
      counts[clue] = 0;
    }
    return sum;
  }

  /** Fills `counts` from a run of hits, in which a clue can come several times. */
  private count(from: number, to: number): void {
    const { counts } = this;
    const { hits } = this.matches;
    for (let at = from; at < to; at += HIT_SIZE) {
      const clue = hits[at + 2] as number;
      counts[clue] = (counts[clue] as number) + (hits[at + 3] as number);
    }
  }
}

/** A clue's share of its weight. Repeats count for less and less. */
function bm25(weight: number, count: number, damping: number): number {
  return (weight * count) / (count + damping);
}

function emphasis({ count, inTitle }: Clue): number {
  return (1 + Math.log(count)) * (inTitle ? 2 : 1);
}
