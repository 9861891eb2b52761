import { existsSync } from "node:fs";
import { join } from "node:path";
import { checkoutOf } from "../checkout.js";
import { type LoggedCommit, RECENT_COMMITS, readLog } from "../git/log.js";
import { head } from "../git/state.js";
import { coalesced } from "../pacing.js";
import { isReportWord } from "./english.js";
import { highest } from "./highest.js";
import { bm25, Postings } from "./postings.js";
import { emphasis, type Keyword } from "./query.js";
import { Header, scan } from "./scan.js";

/** By path: how well the messages of the commits that changed it match a text, and the best one worth citing. */
export type PastChanges = Map<string, { score: number; commit?: string }>;

const MATCHING_COMMITS = 15;
const MIN_SHARED_WORDS = 2;
/** The rest of a long message is mostly a pasted changelog, or a list of squashed commits. */
const MESSAGE_LENGTH = 500;

interface MessageIndex {
  head: string;
  /** The `files` of a commit are filled in when it first matches. */
  commits: LoggedCommit[];
  /** By commit: BM25's measure of its message's length. */
  lengths: number[];
  postings: Postings;
}

interface CommitMatch {
  commit: LoggedCommit;
  score: number;
  /** Whether its message shares several words with the text. One shared word helps a ranking, but is no evidence to show. */
  isStrong: boolean;
}

/** Gives the recent commits whose messages best match a text, best first. Their lists of files may include hidden ones. */
export type CommitSearch = (keywords: readonly Keyword[]) => Promise<CommitMatch[]>;

/** Indexes the messages on first use, and again whenever `HEAD` has moved. */
export function commitSearch(root: string): CommitSearch {
  let known: MessageIndex | undefined;
  const current = coalesced(async () => {
    const id = checkoutOf(root) && (await head(root));
    if (id !== known?.head) known = id ? await indexMessages(root, id) : undefined;
    return known;
  });

  return async (keywords) => {
    const index = await current();
    if (!index) return [];
    const { scores, sharedWords } = scoreMessages(index, keywords);
    const best = highest(scores, MATCHING_COMMITS).map((at) => ({
      commit: index.commits[at] as LoggedCommit,
      score: scores[at] as number,
      isStrong: (sharedWords[at] as number) >= MIN_SHARED_WORDS,
    }));

    // Listing files is the slow part of a log, so it is done for the matching commits alone.
    const unlisted = best.map(({ commit }) => commit).filter(({ files }) => files.length === 0);
    if (unlisted.length > 0) {
      const listed = await readLog(root, ["--no-walk", "--name-only", ...unlisted.map(({ id }) => id), "--"]);
      for (const commit of unlisted) commit.files = listed?.find(({ id }) => id === commit.id)?.files ?? [];
    }
    return best;
  };
}

/** Shares each commit's score among its files. Dividing by its place keeps many weak matches from outvoting the best. */
export function changesOf(matches: CommitMatch[]): PastChanges {
  const changes: PastChanges = new Map();
  for (const [place, { commit, score, isStrong }] of matches.entries()) {
    for (const path of commit.files) {
      const change = changes.get(path) ?? { score: 0 };
      if (isStrong) change.commit ??= commit.id;
      // A commit that touches many files says little about each.
      change.score += score / (place + 1) / Math.sqrt(commit.files.length);
      changes.set(path, change);
    }
  }
  return changes;
}

async function indexMessages(root: string, head: string): Promise<MessageIndex> {
  // Limiting a log to a folder makes git compare trees, which the top of a repository can do without.
  const scope = existsSync(join(root, ".git")) ? [] : ["."];
  const commits =
    (await readLog(root, ["--no-merges", `--max-count=${RECENT_COMMITS}`, head, "--", ...scope])) ?? [];
  const messages = commits.map(({ message }) => ({
    terms: scan("", Buffer.from(message.slice(0, MESSAGE_LENGTH))),
  }));
  const words = messages.map(({ terms }) => terms[Header.Words] as number);
  const mean = words.reduce((sum, count) => sum + count, 1) / words.length;
  return {
    head,
    commits,
    lengths: words.map((count) => 0.25 + (0.75 * count) / mean),
    postings: new Postings(messages, "text"),
  };
}

function scoreMessages(
  { postings, lengths }: MessageIndex,
  keywords: readonly Keyword[],
): { scores: Float64Array; sharedWords: Uint16Array } {
  const scores = new Float64Array(lengths.length);
  const sharedWords = new Uint16Array(lengths.length);
  for (const keyword of keywords) {
    if (keyword.kind !== "word") continue;
    const { documents, counts } = postings.find(keyword);
    const weight = Math.log((lengths.length + 1) / (documents.length + 0.5)) * emphasis(keyword);
    for (const [at, commit] of documents.entries()) {
      if (!isReportWord(keyword.text)) sharedWords[commit] = (sharedWords[commit] as number) + 1;
      const damping = 1.2 * (lengths[commit] as number);
      scores[commit] = (scores[commit] as number) + bm25(weight, counts[at] as number, damping);
    }
  }
  return { scores, sharedWords };
}
