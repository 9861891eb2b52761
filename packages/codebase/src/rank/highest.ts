/** The positions of the `count` highest scores above 0, best first. Equal scores keep their order. */
export function highest(scores: Float64Array, count: number): number[] {
  const best = (positions: number[]): number[] =>
    positions.sort((a, b) => (scores[b] as number) - (scores[a] as number) || a - b).slice(0, count);
  let kept: number[] = [];
  let threshold = 0;
  for (let position = 0; position < scores.length; position++) {
    if ((scores[position] as number) <= threshold || kept.push(position) < 2 * count) continue;
    // Raising the threshold along the way avoids sorting every file of a large repository.
    kept = best(kept);
    threshold = scores[kept.at(-1) as number] as number;
  }
  return best(kept);
}
