import type { Verdict } from "@joan-agents/core";

/** A verdict beside what people said of the same task. */
export interface LabelledVerdict extends Pick<Verdict, "verdict" | "score"> {
  ready: boolean;
}

/** How well verdicts agree with labels. A share is `null` when the labels that it needs are absent. */
export interface RequirementsMetrics {
  /** How many tasks are labelled ready. */
  ready: number;
  /** How many are labelled not ready. */
  unready: number;
  /** The chance that a ready task scores above an unready one: the area under the ROC curve. */
  auc: number | null;
  /** Its 95% interval, by Hanley and McNeil's formula. */
  aucInterval: [number, number] | null;
  /** The share of unready tasks that were not passed. */
  caught: number | null;
  /** The share of ready tasks that were not passed. */
  questioned: number | null;
}

/** Counts the pairs in the right order, a tie as half, in one pass over the distinct scores. */
function areaUnderCurve(cases: readonly LabelledVerdict[], pairs: number): number {
  const byScore = new Map<number, { ready: number; unready: number }>();
  for (const { score, ready } of cases) {
    const tied = byScore.get(score) ?? { ready: 0, unready: 0 };
    tied[ready ? "ready" : "unready"]++;
    byScore.set(score, tied);
  }
  let below = 0;
  let ordered = 0;
  for (const [, { ready, unready }] of [...byScore].sort(([a], [b]) => a - b)) {
    ordered += ready * (below + unready / 2);
    below += unready;
  }
  return ordered / pairs;
}

function intervalOf(auc: number, ready: number, unready: number): [number, number] {
  const square = auc ** 2;
  const spread =
    auc * (1 - auc) +
    (ready - 1) * (auc / (2 - auc) - square) +
    (unready - 1) * ((2 * square) / (1 + auc) - square);
  const margin = 1.96 * Math.sqrt(Math.max(0, spread) / (ready * unready));
  return [Math.max(0, auc - margin), Math.min(1, auc + margin)];
}

const shareHeldBack = (cases: LabelledVerdict[]): number | null =>
  cases.length === 0 ? null : cases.filter(({ verdict }) => verdict !== "ready").length / cases.length;

/** Scores an analyst's verdicts against labels. */
export function requirementsMetrics(cases: readonly LabelledVerdict[]): RequirementsMetrics {
  const ready = cases.filter((each) => each.ready);
  const unready = cases.filter((each) => !each.ready);
  const pairs = ready.length * unready.length;
  const auc = pairs === 0 ? null : areaUnderCurve(cases, pairs);
  return {
    ready: ready.length,
    unready: unready.length,
    auc,
    aucInterval: auc === null ? null : intervalOf(auc, ready.length, unready.length),
    caught: shareHeldBack(unready),
    questioned: shareHeldBack(ready),
  };
}
