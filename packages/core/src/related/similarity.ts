/** What a task is compared by. */
export interface Comparable {
  id: string;
  title: string;
  description: string;
  /** ISO 8601. */
  createdAt?: string;
}

/** Ranks tasks by how similar their words are. This finds candidates, and does not prove that one is a duplicate. */
export interface SimilarityIndex {
  /** Replaces a task that has the same id. */
  add(task: Comparable): void;
  remove(task: Comparable): void;
  /** The other tasks that share a word with this one, the most similar first. The same words score 1 or more. */
  rank(task: Comparable, limit: number): { id: string; score: number }[];
  /** The words of a task's title, those that few tasks use first. */
  keywords(task: Comparable): string[];
}

/** Text past this length is mostly pasted logs. */
const COMPARED_LENGTH = 4000;
const TITLE_WEIGHT = 2;
/** A bug tends to be reported again soon, so tasks that were filed close together score up to 50% more. */
const NEARNESS = { bonus: 0.5, halfLifeMs: 90 * 86_400_000 };

// Scripts without spaces are compared by overlapping pairs of characters.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const CAMEL_HUMP = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;

/** On a small board, frequency alone would not show that these words mean nothing. */
const STOP_WORDS = new Set(
  `a add an and are as at be but by can do does for from has have i if in is it its of on or our should so that the their
  them they this to us want was we when which will with would`.split(/\s+/),
);

export function wordsOf(text: string): string[] {
  const words = text.slice(0, COMPARED_LENGTH).match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !STOP_WORDS.has(word.toLowerCase()));
}

function stem(word: string): string {
  const lower = word.toLowerCase();
  return lower.length > 4 ? lower.replace(/(?:ing|ed|es|s|e)$/, "") : lower;
}

function termsOf(text: string): string[] {
  return wordsOf(text).flatMap((word) => {
    if (UNSPACED.test(word)) return [...word].map((_, at) => word.slice(at, at + 2));
    const parts = word.split(CAMEL_HUMP);
    return (parts.length > 1 ? [word, ...parts] : parts).map(stem);
  });
}

function weightsOf({ title, description }: Comparable): Map<string, number> {
  const weights = new Map<string, number>();
  for (const term of termsOf(description)) weights.set(term, (weights.get(term) ?? 0) + 1);
  for (const [term, count] of weights) weights.set(term, 1 + Math.log(count));
  for (const term of new Set(termsOf(title))) weights.set(term, (weights.get(term) ?? 0) + TITLE_WEIGHT);
  return weights;
}

/** Terms are stored as numbers, so that a large backlog takes little memory. */
interface Vector {
  terms: Int32Array;
  weights: Float32Array;
  time: number;
}

/** An empty index. It scores by TF-IDF cosine. */
export function similarityIndex(): SimilarityIndex {
  const numbers = new Map<string, number>();
  const taskCounts: number[] = [];
  const vectors = new Map<string, Vector>();

  function vectorOf(task: Comparable): Vector {
    const weights = weightsOf(task);
    for (const term of weights.keys()) if (!numbers.has(term)) numbers.set(term, taskCounts.push(0) - 1);
    return {
      terms: Int32Array.from(weights.keys(), (term) => numbers.get(term) ?? 0),
      weights: Float32Array.from(weights.values()),
      time: Date.parse(task.createdAt ?? ""),
    };
  }

  function count(vector: Vector | undefined, change: number): void {
    for (const term of vector?.terms ?? []) taskCounts[term] = (taskCounts[term] ?? 0) + change;
  }

  const rarity = (taskCount = 0): number => Math.log(1 + (vectors.size + 1) / Math.max(taskCount, 1));

  return {
    add(task) {
      const vector = vectorOf(task);
      count(vectors.get(task.id), -1);
      count(vector, 1);
      vectors.set(task.id, vector);
    },

    remove({ id }) {
      count(vectors.get(id), -1);
      vectors.delete(id);
    },

    rank(task, limit) {
      const query = vectors.get(task.id) ?? vectorOf(task);
      const rarities = Float32Array.from(taskCounts, (taskCount) => rarity(taskCount));
      const weighted = ({ terms, weights }: Vector, at: number): number =>
        (weights[at] ?? 0) * (rarities[terms[at] ?? 0] ?? 0);
      const wanted = new Float32Array(taskCounts.length);
      for (const [at, term] of query.terms.entries()) wanted[term] = weighted(query, at);
      const queryLength = Math.hypot(...Array.from(query.terms, (term) => wanted[term] ?? 0));

      const scored: { id: string; score: number }[] = [];
      for (const [id, vector] of vectors) {
        let product = 0;
        let squares = 0;
        for (let at = 0; at < vector.terms.length; at++) {
          const weight = weighted(vector, at);
          product += weight * (wanted[vector.terms[at] ?? 0] ?? 0);
          squares += weight * weight;
        }
        if (product === 0 || id === task.id) continue;
        const nearness = 0.5 ** (Math.abs(query.time - vector.time) / NEARNESS.halfLifeMs) || 0;
        scored.push({
          id,
          score: (product / Math.sqrt(squares) / queryLength) * (1 + NEARNESS.bonus * nearness),
        });
      }
      return scored.sort((a, b) => b.score - a.score).slice(0, limit);
    },

    keywords({ title }) {
      const taskCount = (word: string): number => taskCounts[numbers.get(stem(word)) ?? -1] ?? 0;
      const words = new Set(
        wordsOf(title.toLowerCase()).filter((word) => word.length > 2 || UNSPACED.test(word)),
      );
      return [...words].sort((a, b) => taskCount(a) - taskCount(b) || b.length - a.length);
    },
  };
}
