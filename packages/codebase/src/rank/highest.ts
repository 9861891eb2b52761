/** The `count` items that score highest, best first. Equal scores keep their order. */
export function highest<T>(items: readonly T[], count: number, scoreOf: (item: T) => number): T[] {
  const scores = items.map(scoreOf);
  // A typed array sorts without calling back, so only the few that make the cut meet a comparator.
  const lowest = new Float64Array(scores).sort().at(-count) ?? Number.NEGATIVE_INFINITY;
  const places: number[] = [];
  scores.forEach((score, place) => {
    if (score >= lowest) places.push(place);
  });
  return places
    .sort((a, b) => (scores[b] as number) - (scores[a] as number))
    .slice(0, count)
    .map((place) => items[place] as T);
}
