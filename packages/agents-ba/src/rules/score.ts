import type { Reading } from "./reading.js";
import { type Signals, signalsOf } from "./signals.js";

// Printed by bench/fit-analyst.ts. Fit them again after any change to the signals or to the reading.
const WEIGHTS: Signals = {
  expectation: 0.48,
  examples: 0.35,
  names: 0.23,
  report: 0.23,
  place: 0.4,
  cause: 0.39,
  fix: 0.4,
  length: 0.17,
  doubt: -1.39,
  debate: -1.03,
  pictures: -0.71,
};
const THRESHOLD = 1.277;

/** How much a task gives a developer to go on, from 0 to 1. For a report in terms of code, 0.5 is enough. */
export function scoreOf(reading: Reading): number {
  const signals = Object.entries(signalsOf(reading)) as [keyof Signals, number][];
  const sum = signals.reduce((total, [name, value]) => total + WEIGHTS[name] * value, 0);
  return 1 / (1 + Math.exp(THRESHOLD - sum));
}
