/** How well some rankings found the right files. Shares run from 0 to 1. */
export interface LocalisationMetrics {
  count: number;
  /** The share of cases with a right file in first place. */
  top1: number;
  top5: number;
  top10: number;
  /** The mean of one over the place of the first right file, or of 0 when there is none. */
  mrr: number;
}

/** Scores rankings against the files that were really changed. With no case, every share is 0. */
export function scoreLocalisation(
  cases: readonly { files: readonly string[]; ranked: readonly string[] }[],
): LocalisationMetrics {
  const places = cases.map(({ files, ranked }) => ranked.findIndex((path) => files.includes(path)) + 1);
  const mean = (value: (place: number) => number): number =>
    places.reduce((sum, place) => sum + (place > 0 ? value(place) : 0), 0) / (places.length || 1);
  const within = (top: number): number => mean((place) => Number(place <= top));
  return {
    count: cases.length,
    top1: within(1),
    top5: within(5),
    top10: within(10),
    mrr: mean((place) => 1 / place),
  };
}
