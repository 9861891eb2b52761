import type { IndexedFile } from "./index-store.js";
import { findMentions, type Mention, pathsByName } from "./mentions.js";
import { type Occurrences, Postings } from "./postings.js";
import type { Keyword } from "./query.js";
import { Header } from "./scan.js";

/** The indexed files, with whatever can be worked out once and shared by every ranking until a file changes. */
export class Corpus {
  readonly meanSectionWords: number;
  /** By file: BM25's measure of its length, which is 1 for an average file. */
  readonly lengths: Float64Array;
  private readonly paths: string[];
  private byName: ReturnType<typeof pathsByName> | undefined;

  constructor(readonly files: readonly IndexedFile[]) {
    let [words, sections, withWords] = [1, 0, 0];
    for (const { terms } of files) {
      words += terms[Header.Words] as number;
      sections += terms[Header.Sections] as number;
      if (terms[Header.Words]) withWords++;
    }
    const meanFileWords = words / (withWords || 1);
    this.meanSectionWords = words / (sections || 1);
    this.lengths = new Float64Array(
      files.map(({ terms }) => 0.25 + (0.75 * (terms[Header.Words] as number)) / meanFileWords),
    );
    this.paths = files.map(({ path }) => path);
  }

  /** For each keyword, the files that contain it in their text, and those that contain it in their path. */
  search(keywords: readonly Keyword[]): { inTexts: Occurrences[]; inPaths: Occurrences[] } {
    const text = new Postings(this.files, "text", keywords);
    const path = new Postings(this.files, "path", keywords);
    return {
      inTexts: keywords.map((each) => text.find(each)),
      inPaths: keywords.map((each) => path.find(each)),
    };
  }

  /** The files that a text refers to, by position. */
  mentionsIn(text: string): Map<number, Mention> {
    this.byName ??= pathsByName(this.paths);
    return findMentions(this.paths, this.byName, text);
  }
}
