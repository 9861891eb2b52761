import type { FileKind } from "../file-kind.js";
import type { Corpus } from "./corpus.js";
import { highest } from "./highest.js";
import type { IndexedFile } from "./index-store.js";
import type { PastChanges } from "./past-commits.js";
import { bm25, entriesOf, type Occurrences } from "./postings.js";
import { emphasis, type Keyword, type Query } from "./query.js";
import { Header, SECTION_HEADER, textStart } from "./scan.js";
import { wordTerm } from "./terms.js";

/** The evidence for one file. All but `size` run from 0 to 1. */
export interface Signals {
  /** BM25 of the whole text over the file. */
  words: number;
  /** BM25 of the title alone. */
  title: number;
  /** BM25 of the file's best definition, if its other signals put it on the shortlist. */
  definition: number;
  /** The text names things that the file defines. */
  names: number;
  /** The text shares words with the path. */
  pathWords: number;
  /** The text gives the path. */
  path: number;
  module: number;
  frame: number;
  /** Commits whose messages resemble the text changed the file. */
  history: number;
  /** The logarithm of the number of words: large files are changed more often. */
  size: number;
}

/** A file that matches the text at all. */
export interface Candidate {
  file: IndexedFile;
  signals: Signals;
}

/** `definition` and `history` only reorder this many of the best files. They would seldom promote a lower one. */
const SHORTLIST = 50;

/** A text's keywords, weighed against one repository. */
export class Evidence {
  private readonly keywords: readonly Keyword[];
  /** By term: the position of its keyword. */
  private readonly keywordOf = new Map<number, number>();
  private readonly inTexts: Occurrences[];
  private readonly inPaths: Occurrences[];
  /** By keyword: what it adds to each of these signals, and what being `named` adds to a definition. */
  private readonly weights: Record<"words" | "title" | "names" | "pathWords" | "named", number>[];

  constructor(
    private readonly corpus: Corpus,
    private readonly query: Query,
  ) {
    this.keywords = query.keywords;
    ({ inTexts: this.inTexts, inPaths: this.inPaths } = corpus.search(this.keywords));
    for (const [index, { terms }] of this.keywords.entries()) {
      for (const term of terms) this.keywordOf.set(term, index);
    }
    const total = corpus.files.length;
    // In a handful of files, a word that all of them hold still means something.
    const idf = (index: number): number => Math.log((total + 10) / (fileCount(this.inTexts, index) + 0.5));

    this.weights = this.keywords.map((keyword, index) => {
      const isWord = keyword.kind === "word";
      const asName = isWord ? 0 : keyword.isCode ? 1 : 0.3;
      const word = this.keywordOf.get(wordTerm(keyword.text));
      const stress = emphasis(keyword);
      return {
        words: isWord ? idf(index) * stress : 0,
        title: isWord && keyword.inTitle ? idf(index) : 0,
        names:
          (asName * stress * (word === undefined ? 1 : idf(word))) /
          Math.sqrt(fileCount(this.inTexts, index) || 1),
        pathWords:
          Math.log(1 + total / (fileCount(this.inPaths, index) || 1)) * stress * Math.sqrt(idf(index)),
        named: asName * idf(index) * (keyword.inTitle ? 1 : 0.5),
      };
    });
  }

  /** The `count` best files by the plain sum of their signals, each scaled so that its best file has about 1. */
  candidates(share: Record<FileKind, number>, past: PastChanges, count: number): Candidate[] {
    const { files } = this.corpus;
    const shares = Float64Array.from(files, ({ kind }) => share[kind]);
    const { words, title, names, pathWords } = this.wordSignals();
    const sums = new Float64Array(files.length);
    for (const column of [words, title, pathWords]) scaleAndAdd(column, shares, 1e-9, sums);
    // A name that many files define, or that is a common word, must not look strong just because no other name matched.
    scaleAndAdd(names, shares, 3, sums);
    const mentions = this.corpus.mentionsIn(`${this.query.title}\n${this.query.body}`);
    for (const [at, { path, module, frame }] of mentions) {
      sums[at] = (sums[at] as number) + (shares[at] as number) * (module + frame) + path;
    }

    const candidates = highest(sums, count).map((at): Candidate => {
      const file = files[at] as IndexedFile;
      const signals = {
        words: words[at] as number,
        title: title[at] as number,
        names: names[at] as number,
        pathWords: pathWords[at] as number,
        ...(mentions.get(at) ?? { path: 0, module: 0, frame: 0 }),
        definition: 0,
        history: 0,
        size: Math.log(1 + (file.terms[Header.Words] as number)),
      };
      return { file, signals };
    });
    const shortlist = candidates.slice(0, SHORTLIST);
    const score = (signal: keyof Signals, value: (file: IndexedFile) => number): void => {
      for (const { file, signals } of shortlist) signals[signal] = value(file);
      const highestScore = Math.max(
        1e-9,
        ...shortlist.map(({ file, signals }) => signals[signal] * share[file.kind]),
      );
      for (const { signals } of shortlist) signals[signal] = Math.min(1, signals[signal] / highestScore);
    };
    score("definition", (file) => this.scoreSections(file).sort().at(-1) ?? 0);
    score("history", ({ path }) => past.get(path)?.score ?? 0);
    return candidates;
  }

  /** The keywords that a file holds, the most distinctive first, each with the number of files that hold it. */
  keywordsIn({ terms }: IndexedFile): { keyword: Keyword; fileCount: number }[] {
    const weight = (index: number): number => {
      const { words = 0, title = 0, names = 0 } = this.weights[index] ?? {};
      return words + title + names;
    };
    return [...this.count(entriesOf(terms, "text")).keys()]
      .sort((a, b) => weight(b) - weight(a))
      .map((index) => ({
        keyword: this.keywords[index] as Keyword,
        fileCount: fileCount(this.inTexts, index),
      }));
  }

  /** The keywords in a file's path, without those that many paths contain, such as the project's name. */
  distinctivePathKeywords({ terms }: IndexedFile): Keyword[] {
    const many = Math.max(5, this.corpus.files.length / 4);
    return [...this.count(entriesOf(terms, "path")).keys()].flatMap((index) =>
      fileCount(this.inPaths, index) > many ? [] : (this.keywords[index] ?? []),
    );
  }

  /** The score of each section of a file. */
  scoreSections({ terms }: IndexedFile): Float64Array {
    const scores = new Float64Array(terms[Header.Sections] as number);
    for (let start = textStart(terms), section = 0; start < terms.length; section++) {
      const damping = 0.6 + (0.6 * (terms[start + 1] as number)) / this.corpus.meanSectionWords;
      const first = start + SECTION_HEADER;
      start = first + (terms[start] as number);
      let score = 0;
      this.count(terms.subarray(first, start)).forEach((count, index) => {
        const { words = 0, named = 0 } = this.weights[index] ?? {};
        score += bm25(words, count, damping) + named;
      });
      scores[section] = score;
    }
    return scores;
  }

  /** By keyword: how often it occurs among some entries. */
  private count(entries: Int32Array): Map<number, number> {
    const counts = new Map<number, number>();
    for (let at = 0; at < entries.length; at++) {
      const entry = entries[at] as number;
      const index = this.keywordOf.get(entry & ~15);
      if (index !== undefined) counts.set(index, (counts.get(index) ?? 0) + (entry & 15));
    }
    return counts;
  }

  /** By file: the signals that come from the words of its text and of its path, not yet scaled. */
  private wordSignals(): Record<"words" | "title" | "names" | "pathWords", Float64Array> {
    const { lengths } = this.corpus;
    const column = (): Float64Array => new Float64Array(lengths.length);
    const [words, title, names, pathWords] = [column(), column(), column(), column()];
    for (const [index, weight] of this.weights.entries()) {
      const { documents, counts } = this.inTexts[index] as Occurrences;
      for (let at = 0; at < documents.length; at++) {
        const file = documents[at] as number;
        const count = counts[at] as number;
        const length = lengths[file] as number;
        words[file] = (words[file] as number) + bm25(weight.words, count, 3 * length);
        title[file] = (title[file] as number) + bm25(weight.title, count, 1.2 * length);
        names[file] = (names[file] as number) + weight.names;
      }
      for (const file of (this.inPaths[index] as Occurrences).documents)
        pathWords[file] = (pathWords[file] as number) + weight.pathWords;
    }
    return { words, title, names, pathWords };
  }
}

function fileCount(occurrences: readonly Occurrences[], keyword: number): number {
  return occurrences[keyword]?.documents.length ?? 0;
}

/** Divides `column` by its best value plus `slack`, and adds each file's share of the result to `sums`. */
function scaleAndAdd(column: Float64Array, shares: Float64Array, slack: number, sums: Float64Array): void {
  let highestScore = 0;
  for (let at = 0; at < column.length; at++)
    highestScore = Math.max(highestScore, (column[at] as number) * (shares[at] as number));
  for (let at = 0; at < column.length; at++) {
    column[at] = Math.min(1, (column[at] as number) / (highestScore + slack));
    sums[at] = (sums[at] as number) + (column[at] as number) * (shares[at] as number);
  }
}
