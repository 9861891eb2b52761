import type { FileKind } from "../file-kind.js";
import { highest } from "./highest.js";
import type { IndexedFile } from "./index-store.js";
import { HIT_SIZE, KeywordCounter, keywordsAt, type Matches, matchKeywords } from "./match.js";
import { findMentions } from "./mentions.js";
import type { Keyword } from "./query.js";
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

/** `definition` is the slowest signal, and seldom lifts a file to the top from further down than this. */
const SHORTLIST = 50;

/** A text's keywords, weighed against one repository. */
export class Evidence {
  private readonly counter: KeywordCounter;
  private readonly inTexts: Matches;
  private readonly inPaths: Matches;
  /** By keyword: what it adds to each of these signals, and what being `named` adds to a definition. */
  private readonly weights: Record<"words" | "title" | "names" | "pathWords" | "named", Float64Array>;
  private readonly meanFileWords: number;
  private readonly meanSectionWords: number;

  constructor(
    private readonly files: readonly IndexedFile[],
    private readonly keywords: readonly Keyword[],
  ) {
    this.counter = new KeywordCounter(keywords);
    this.inTexts = matchKeywords(files, this.counter, "text");
    this.inPaths = matchKeywords(files, this.counter, "path");
    const { holders } = this.inTexts;
    const wordKeywords = new Map<number, number>();
    for (const [index, { kind, terms }] of keywords.entries()) {
      if (kind === "word") for (const term of terms) wordKeywords.set(term, index);
    }
    const byKeyword = (value: (keyword: Keyword, index: number) => number): Float64Array =>
      new Float64Array(keywords.map(value));
    // In a handful of files, a word that all of them hold still means something.
    const idf = (index: number): number => Math.log((files.length + 10) / ((holders[index] ?? 0) + 0.5));
    const asName = ({ kind, isCode }: Keyword): number => (kind !== "name" ? 0 : isCode ? 1 : 0.3);

    this.weights = {
      words: byKeyword((keyword, index) => (keyword.kind === "word" ? idf(index) * emphasis(keyword) : 0)),
      title: byKeyword((keyword, index) => (keyword.kind === "word" && keyword.inTitle ? idf(index) : 0)),
      names: byKeyword((keyword, index) => {
        const word = wordKeywords.get(wordTerm(keyword.text));
        return (
          (asName(keyword) * emphasis(keyword) * (word === undefined ? 1 : idf(word))) /
          Math.sqrt(holders[index] || 1)
        );
      }),
      pathWords: byKeyword(
        (keyword, index) =>
          Math.log(1 + files.length / (this.inPaths.holders[index] || 1)) *
          emphasis(keyword) *
          Math.sqrt(idf(index)),
      ),
      named: byKeyword((keyword, index) => asName(keyword) * idf(index) * (keyword.inTitle ? 1 : 0.5)),
    };

    let [words, sections, withWords] = [1, 0, 0];
    files.forEach(({ terms }) => {
      words += terms[Header.Words] as number;
      sections += terms[Header.Sections] as number;
      if (terms[Header.Words]) withWords++;
    });
    this.meanFileWords = words / (withWords || 1);
    this.meanSectionWords = words / (sections || 1);
  }

  /** `text` is searched for paths. Each signal is scaled so that its best file, given `share`, has about 1. */
  candidates(text: string, share: Record<FileKind, number>): Candidate[] {
    const { files } = this;
    const mentions = findMentions(
      files.map(({ path }) => path),
      text,
    );
    const candidates: Candidate[] = [];
    const most = { words: 1e-9, title: 1e-9, names: 0, pathWords: 1e-9 };
    files.forEach((file, place) => {
      const signals = this.wordSignals(file, place);
      const mention = mentions.get(place);
      if (mention) Object.assign(signals, mention);
      else if (signals.words + signals.names + signals.pathWords === 0) return;
      candidates.push({ place, file, signals });
      const weight = share[file.kind];
      most.words = Math.max(most.words, signals.words * weight);
      most.title = Math.max(most.title, signals.title * weight);
      most.names = Math.max(most.names, signals.names * weight);
      most.pathWords = Math.max(most.pathWords, signals.pathWords * weight);
    });
    for (const { signals } of candidates) {
      signals.words = Math.min(1, signals.words / most.words);
      signals.title = Math.min(1, signals.title / most.title);
      // A name that many files define, or that is a common word, must not look strong for want of a rival.
      signals.names = Math.min(1, signals.names / (most.names + 3));
      signals.pathWords = Math.min(1, signals.pathWords / most.pathWords);
    }
    this.scoreDefinitions(candidates, share);
    return candidates;
  }

  /** The keywords that a file holds, the most telling first. */
  keywordsIn(place: number): { keyword: Keyword; holders: number }[] {
    const { words, title, names } = this.weights;
    const weight = (index: number): number => (words[index] ?? 0) + (title[index] ?? 0) + (names[index] ?? 0);
    return keywordsAt(this.inTexts, place)
      .sort((a, b) => weight(b) - weight(a))
      .map((index) => ({
        keyword: this.keywords[index] as Keyword,
        holders: this.inTexts.holders[index] ?? 0,
      }));
  }

  /** The keywords in a file's path, less those that many paths hold, such as the project's name. */
  tellingPathKeywords(place: number): Keyword[] {
    const many = Math.max(5, this.files.length / 4);
    return keywordsAt(this.inPaths, place).flatMap((index) =>
      (this.inPaths.holders[index] ?? 0) > many ? [] : (this.keywords[index] ?? []),
    );
  }

  /** The score of each section of a file. */
  scoreSections({ terms }: IndexedFile): Float64Array {
    const { counter, meanSectionWords } = this;
    const { found, counts } = counter;
    const { words, named } = this.weights;
    const scores = new Float64Array(terms[Header.Sections] as number);
    for (let start = textStart(terms), section = 0; start < terms.length; section++) {
      const damping = 0.6 + (0.6 * (terms[start + 1] as number)) / meanSectionWords;
      const first = start + SECTION_HEADER;
      start = first + (terms[start] as number);
      let score = 0;
      for (let index = counter.count(terms, first, start) - 1; index >= 0; index--) {
        const keyword = found[index] as number;
        score +=
          bm25(words[keyword] as number, counts[keyword] as number, damping) + (named[keyword] as number);
      }
      scores[section] = score;
    }
    return scores;
  }

  private scoreDefinitions(candidates: readonly Candidate[], share: Record<FileKind, number>): void {
    const shortlist = highest(candidates, SHORTLIST, ({ file, signals }) => {
      const { words, title, names, pathWords, path, module, frame } = signals;
      return share[file.kind] * (words + title + names + pathWords + module + frame) + path;
    });
    let most = 1e-9;
    for (const { file, signals } of shortlist) {
      signals.definition = this.scoreSections(file).sort().at(-1) ?? 0;
      most = Math.max(most, signals.definition * share[file.kind]);
    }
    for (const { signals } of shortlist) signals.definition = Math.min(1, signals.definition / most);
  }

  /** The signals that come from the words of a file and of its path, not yet scaled. */
  private wordSignals({ terms }: IndexedFile, place: number): Signals {
    const { weights, inTexts, inPaths } = this;
    const size = terms[Header.Words] as number;
    const length = 0.25 + (0.75 * size) / this.meanFileWords;
    let words = 0;
    let title = 0;
    let names = 0;
    let pathWords = 0;
    for (
      let at = inTexts.starts[place] as number;
      at < (inTexts.starts[place + 1] as number);
      at += HIT_SIZE
    ) {
      const keyword = inTexts.hits[at] as number;
      const count = inTexts.hits[at + 1] as number;
      words += bm25(weights.words[keyword] as number, count, 3 * length);
      title += bm25(weights.title[keyword] as number, count, 1.2 * length);
      names += weights.names[keyword] as number;
    }
    for (let at = inPaths.starts[place] as number; at < (inPaths.starts[place + 1] as number); at += HIT_SIZE)
      pathWords += weights.pathWords[inPaths.hits[at] as number] as number;
    return {
      words,
      title,
      definition: 0,
      names,
      pathWords,
      path: 0,
      module: 0,
      frame: 0,
      size: Math.log(1 + size),
    };
  }
}

/** A keyword's share of its weight. Repeats count for less and less. */
function bm25(weight: number, count: number, damping: number): number {
  return (weight * count) / (count + damping);
}

function emphasis({ count, inTitle }: Keyword): number {
  return (1 + Math.log(count)) * (inTitle ? 2 : 1);
}
