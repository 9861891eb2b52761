import { type Comparable, similarityIndex } from "./similarity.js";

/** How well the search for similar tasks finds known duplicates. Shares are from 0 to 1. */
export interface DuplicateScores {
  top1: number;
  top5: number;
  top10: number;
  /** For each task that repeats another: the ids of the ten most similar tasks before it. */
  cases: { id: string; ranked: string[] }[];
}

/** Ranks the earlier tasks for each task that has a `duplicateOf`, as a brief would. `tasks` are oldest first. */
export function scoreDuplicates(tasks: Iterable<Comparable & { duplicateOf: string[] }>): DuplicateScores {
  const index = similarityIndex();
  const cases: DuplicateScores["cases"] = [];
  const places: number[] = [];
  for (const task of tasks) {
    if (task.duplicateOf.length > 0) {
      const ranked = index.rank(task, 10).map(({ id }) => id);
      cases.push({ id: task.id, ranked });
      places.push(ranked.findIndex((id) => task.duplicateOf.includes(id)));
    }
    index.add(task);
  }
  const within = (top: number): number =>
    places.filter((at) => at >= 0 && at < top).length / (cases.length || 1);
  return { top1: within(1), top5: within(5), top10: within(10), cases };
}
