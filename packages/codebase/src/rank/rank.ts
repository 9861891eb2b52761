import type { FileKind } from "../file-kind.js";
import { readSource } from "../text-file.js";
import type { RankedFile, RankOptions } from "../types.js";
import type { Corpus } from "./corpus.js";
import { findDefinitions } from "./definitions.js";
import { explain } from "./explain.js";
import { choosePassages } from "./passages.js";
import type { PastChanges } from "./past-commits.js";
import type { Query } from "./query.js";
import { quotedRuns } from "./quotes.js";
import { Evidence, type Signals } from "./signals.js";
import { namesIn } from "./symbols.js";

/** All but `history` are a rounded fit to public Python fixes, which `bench/locate-holdout.js` repeats. */
export const WEIGHTS: Signals = {
  words: 2,
  title: 3.5,
  definition: 2.5,
  names: 1,
  pathWords: 2,
  path: 3,
  module: 0.5,
  frame: 2,
  history: 1.5,
  size: 0.4,
};

/** How many files get a weighted score. They are chosen by the unweighted sum of their signals. */
export const CANDIDATES = 200;

/** This weight is shared among the files that contain a quoted message. Only the best few files are read for it. */
const QUOTE_WEIGHT = 1.5;
const FILES_READ_FOR_QUOTES = 12;

/** Tests and documents repeat the words of the code that they are about, but are seldom what a task is about. */
export function sharesFor(title: string): Record<FileKind, number> {
  return {
    source: 1,
    other: 0.75,
    docs: /\b(?:readme|docs|documentation|changelog|guide|tutorial)\b/i.test(title) ? 1 : 0.6,
    test: /\b(?:flaky|(?:add|write|fix|failing|missing|unit) tests?)\b/i.test(title) ? 1 : 0.6,
    generated: 0.4,
  };
}

export function scoreOf(signals: Signals, share: number, weights = WEIGHTS): number {
  const inferred =
    weights.words * signals.words +
    weights.title * signals.title +
    weights.definition * signals.definition +
    weights.names * signals.names +
    weights.pathWords * signals.pathWords +
    weights.module * signals.module +
    weights.frame * signals.frame +
    weights.history * signals.history +
    weights.size * signals.size;
  // A path that is spelled out counts in full, whatever kind of file it is.
  return share * inferred + weights.path * signals.path;
}

export async function rank(
  root: string,
  corpus: Corpus,
  query: Query,
  past: PastChanges,
  { top = 10, passages = 0 }: RankOptions,
): Promise<RankedFile[]> {
  const share = sharesFor(query.title);
  const evidence = new Evidence(corpus, query);
  const runs = quotedRuns(`${query.title}\n${query.body}`);
  const best = evidence
    .candidates(share, past, Math.max(top, CANDIDATES))
    .map((candidate) => ({ candidate, score: scoreOf(candidate.signals, share[candidate.file.kind]) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, Math.max(top, runs.length > 0 ? FILES_READ_FOR_QUOTES : 0))
    .map(({ candidate, score }) => ({
      candidate,
      score,
      source: candidate.signals.size > 0 ? readSource(root, candidate.file.path) : undefined,
      quote: undefined as string | undefined,
    }));

  const quoted = best.slice(0, FILES_READ_FOR_QUOTES).filter((file) => {
    file.quote = runs.find((run) => file.source?.includes(run));
    return file.quote !== undefined && share[file.candidate.file.kind] === 1;
  });
  for (const file of quoted) file.score += QUOTE_WEIGHT / quoted.length;

  const names = namesIn(query.title, query.body);
  // Core is slow to load, and a plain ranking has no text to mask.
  const mask = passages > 0 ? (await import("@joan-agents/core/internal")).maskSecrets : undefined;
  return best
    .sort((a, b) => b.score - a.score)
    .slice(0, Math.max(top, 0))
    .map(({ candidate, score, source, quote }, place) => {
      const { file } = candidate;
      const ranked = {
        path: file.path,
        score: Number(score.toPrecision(4)),
        ...explain(candidate, evidence, source, quote, names, past.get(file.path)?.commit),
      };
      if (!mask || !source || place >= passages) return ranked;
      const match = {
        definitions: findDefinitions(file.path, source),
        scores: evidence.scoreSections(file),
        symbols: ranked.symbols,
        words: evidence.keywordsIn(file).map(({ keyword }) => keyword.text),
      };
      return { ...ranked, passages: choosePassages(source, mask(source.toString()), match) };
    });
}
