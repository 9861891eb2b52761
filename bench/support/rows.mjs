// A row is `{ name, ratio, target, detail }`. The target is a maximum for the ratio, or a minimum when the row has
// `atLeast`. A row with no target is only reported.

export const whole = (value) => Math.round(value).toLocaleString("en-US");

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Repeats `round`, and gives the median of each figure that it returns. Measure both sides of a comparison in one
 * round, so that other load on the machine slows them equally.
 */
export async function medians(count, round) {
  const samples = [];
  while (samples.length < count) samples.push(await round());
  return Object.fromEntries(
    Object.keys(samples[0]).map((key) => [key, median(samples.map((each) => each[key]))]),
  );
}

/** The row for one figure against another. */
export function against(name, target, [value, base, unit], note) {
  const figures = `${whole(value)} ${unit} against ${whole(base)} ${unit}`;
  return { name, ratio: value / base, target, detail: note ? `${figures}; ${note}` : figures };
}

export function resultOf({ ratio, target, atLeast }) {
  if (target === undefined) return "reported";
  return (atLeast ? ratio >= target : ratio <= target) ? "met" : "missed";
}
