// Fits the weights of the rules' score to labelled tasks, and measures the whole analyst on rows that a fit has not seen.
// Run by `npm run bench -- requirements --requirements FILE`, which prints the fit.
import { readFileSync } from "node:fs";
import {
  type LabelledVerdict,
  type RequirementsMetrics,
  requirementsMetrics,
} from "../packages/agents-ba/src/evaluation/metrics.js";
import { judge } from "../packages/agents-ba/src/rules/judge.js";
import { readTask } from "../packages/agents-ba/src/rules/reading.js";
import { signalsOf } from "../packages/agents-ba/src/rules/signals.js";

/** The labels are few and noisy, so each weight is drawn towards one size, with the sign that its meaning gives. */
const PRIOR = 0.15;
const PULL = 100;
const AGAINST = ["doubt", "debate", "pictures"];
const TARGETS = { caught: 0.5, questioned: 0.3 };
const FOLDS = 10;

interface Row {
  id: string;
  ready: boolean;
  signals: number[];
  /** The verdict, if the score were this. */
  verdictAt(score: number): Omit<LabelledVerdict, "ready">;
  /** Whether the task is held back with the lowest score, and with the highest. */
  held: [boolean, boolean];
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const mean = (values: number[]): number => sum(values) / values.length;
const dot = (a: number[], b: number[]): number => sum(a.map((value, at) => value * (b[at] ?? 0)));
const logistic = (x: number): number => 1 / (1 + Math.exp(-x));
/** Close to the normal distribution function. */
const normal = (z: number): number => logistic(1.702 * z);

const NAMES = Object.keys(signalsOf(readTask({ title: "", description: "" })));

function readRows(path: string): Row[] {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  return lines.map((line) => {
    const { id, title, body, ready } = JSON.parse(line);
    const task = { id, key: id, title, description: body };
    const verdictAt: Row["verdictAt"] = (score) => judge({ task, thread: [] }, () => score);
    const held: Row["held"] = [verdictAt(0).verdict !== "ready", verdictAt(1).verdict !== "ready"];
    return { id, ready, signals: Object.values(signalsOf(readTask(task))), verdictAt, held };
  });
}

/** Logistic regression on standardised signals, by gradient descent. Returns weights for the raw signals. */
function fitWeights(rows: Row[]): number[] {
  const columns = NAMES.map((name, at) => {
    const values = rows.map(({ signals }) => signals[at] ?? 0);
    const centre = mean(values);
    const spread = Math.sqrt(mean(values.map((value) => (value - centre) ** 2))) || 1;
    const prior = AGAINST.includes(name) ? -PRIOR : PRIOR;
    return { values: values.map((value) => (value - centre) / spread), spread, prior, weight: prior };
  });
  let intercept = 0;
  for (let step = 0; step < 200; step++) {
    const errors = rows.map(({ ready }, at) => {
      const logit = intercept + sum(columns.map(({ values, weight }) => weight * (values[at] ?? 0)));
      return Number(ready) - logistic(logit);
    });
    intercept += mean(errors);
    for (const column of columns) {
      column.weight +=
        (dot(errors, column.values) - PULL * (column.weight - column.prior)) / (rows.length + PULL);
    }
  }
  return columns.map(({ weight, spread }) => weight / spread);
}

/** The threshold most likely to meet both targets on another sample of this size, given sums from unseen rows. */
function bestThreshold(scored: { row: Row; sum: number }[]): number {
  const chanceAt = (threshold: number, ready: boolean): number => {
    const group = scored.filter(({ row }) => row.ready === ready);
    // A soft edge keeps the choice from resting on the few rows that lie next to it.
    const heldBack = group.map(({ row, sum }) => {
      const below = normal((threshold - sum) / 0.15);
      return below * Number(row.held[0]) + (1 - below) * Number(row.held[1]);
    });
    const share = mean(heldBack);
    const error = Math.sqrt((2 * share * (1 - share)) / group.length) || Number.EPSILON;
    return normal((ready ? TARGETS.questioned - share : share - TARGETS.caught) / error);
  };
  const candidates = scored.map(({ sum }) => ({ sum, chance: chanceAt(sum, true) * chanceAt(sum, false) }));
  return candidates.reduce((best, each) => (each.chance > best.chance ? each : best)).sum;
}

type Grouping = (row: Row, at: number) => string | number;
const byFold: Grouping = (_row, at) => at % FOLDS;
const byRepository: Grouping = ({ id }) => id.slice(0, id.lastIndexOf("-"));

function splits(rows: Row[], groupOf: Grouping): { seen: Row[]; unseen: Row[] }[] {
  return [...new Set(rows.map(groupOf))].map((group) => ({
    seen: rows.filter((row, at) => groupOf(row, at) !== group),
    unseen: rows.filter((row, at) => groupOf(row, at) === group),
  }));
}

function fit(rows: Row[]): { weights: number[]; threshold: number } {
  const weights = fitWeights(rows);
  const scored = splits(rows, byFold).flatMap(({ seen, unseen }) => {
    const inner = fitWeights(seen);
    // Fits differ in their level as well as in their order, so each is moved to that of the final fit.
    const shift = mean(seen.map(({ signals }) => dot(weights, signals) - dot(inner, signals)));
    return unseen.map((row) => ({ row, sum: dot(inner, row.signals) + shift }));
  });
  return { weights, threshold: bestThreshold(scored) };
}

function metricsOn(parts: { seen: Row[]; unseen: Row[] }[]): RequirementsMetrics {
  const cases = parts.flatMap(({ seen, unseen }) => {
    const { weights, threshold } = fit(seen);
    return unseen.map(({ ready, signals, verdictAt }) => ({
      ready,
      ...verdictAt(logistic(dot(weights, signals) - threshold)),
    }));
  });
  return requirementsMetrics(cases);
}

/** The metrics on rows that a fit has not seen, and the source text of a fit to all the rows. */
export function fitAnalyst(path: string): { heldOut: Record<string, RequirementsMetrics>; source: string } {
  const rows = readRows(path);
  const { weights, threshold } = fit(rows);
  const lines = NAMES.map((name, at) => `  ${name}: ${Number(weights[at]?.toFixed(2))},\n`);
  const repositories = splits(rows, byRepository);
  return {
    heldOut: {
      [`${FOLDS} folds`]: metricsOn(splits(rows, byFold)),
      ...(repositories.length > 1 && { "each repository held out": metricsOn(repositories) }),
    },
    source: `const WEIGHTS: Signals = {\n${lines.join("")}};\nconst THRESHOLD = ${Number(threshold.toFixed(3))};`,
  };
}
