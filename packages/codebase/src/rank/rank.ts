import type { FileKind } from "../file-kind.js";
import { readSource } from "../text-file.js";
import type { RankedFile, RankQuery } from "../types.js";
import { explain } from "./explain.js";
import { highest } from "./highest.js";
import type { IndexedFile } from "./index-store.js";
import { findKeywords, textsOf } from "./query.js";
import { quotedRuns } from "./quotes.js";
import { type Candidate, Evidence, type Signals } from "./signals.js";
import { namesIn } from "./symbols.js";

/** A rounded fit to public fixes. `bench/locate-holdout.js` repeats it, and scores it on unseen repositories. */
export const WEIGHTS: Signals = {
  words: 2,
  title: 3.5,
  definition: 2.5,
  names: 1,
  pathWords: 2,
  path: 3,
  module: 0.5,
  frame: 2,
  size: 0.4,
};

/** Shared among the files that hold a quoted message. It is looked for in the best few only, since they are read. */
const QUOTE_WEIGHT = 1.5;
const FILES_READ_FOR_QUOTES = 12;

/** Tests and documents repeat the words of the code that they are about, but are seldom what a task is about. */
function sharesFor(title: string): Record<FileKind, number> {
  return {
    source: 1,
    other: 0.75,
    docs: /\b(?:readme|docs|documentation|changelog|guide|tutorial)\b/i.test(title) ? 1 : 0.6,
    test: /\b(?:flaky|(?:add|write|fix|failing|missing|unit) tests?)\b/i.test(title) ? 1 : 0.6,
    generated: 0.4,
  };
}

/** The files that match a text at all, with the evidence for each. */
export function gather(
  files: readonly IndexedFile[],
  query: RankQuery,
): { evidence: Evidence; candidates: Candidate[]; share: Record<FileKind, number>; text: string } {
  const [title, body] = textsOf(query);
  const text = `${title}\n${body}`;
  const share = sharesFor(title);
  const evidence = new Evidence(files, findKeywords(title, body));
  return { evidence, candidates: evidence.candidates(text, share), share, text };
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
    weights.size * signals.size;
  // A path that is spelled out counts in full, whatever kind of file it is.
  return share * inferred + weights.path * signals.path;
}

export function rank(
  root: string,
  files: readonly IndexedFile[],
  query: RankQuery,
  top: number,
): RankedFile[] {
  const { evidence, candidates, share, text } = gather(files, query);
  const weigh = ({ signals, file }: Candidate): number => scoreOf(signals, share[file.kind]);
  const runs = quotedRuns(text);
  const toRead = Math.max(top, runs.length > 0 ? FILES_READ_FOR_QUOTES : 0);
  const best = highest(candidates, toRead, weigh).map((candidate) => ({
    candidate,
    score: weigh(candidate),
    source: candidate.signals.size > 0 ? readSource(root, candidate.file.path) : undefined,
    quote: undefined as string | undefined,
  }));

  const quoted = best.slice(0, FILES_READ_FOR_QUOTES).filter((file) => {
    file.quote = runs.find((run) => file.source?.includes(run));
    return file.quote !== undefined && share[file.candidate.file.kind] === 1;
  });
  for (const file of quoted) file.score += QUOTE_WEIGHT / quoted.length;

  const names = namesIn(...textsOf(query));
  return best
    .sort((a, b) => b.score - a.score)
    .slice(0, Math.max(top, 0))
    .map(({ candidate, score, source, quote }) => ({
      path: candidate.file.path,
      score: Number(score.toPrecision(4)),
      ...explain(candidate, evidence, source, quote, names),
    }));
}
