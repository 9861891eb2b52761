// How often the ranking names a file that the real fix changed: as shipped, and refitted without each repository.
import { holdOutRepositories } from "./locate-holdout.js";
import { CLI, node, withFolder } from "./support/processes.mjs";

const TARGETS = [
  [1, 0.6],
  [5, 0.85],
  [10, undefined],
];

function rowsFor(label, count, shareIn) {
  return TARGETS.map(([top, target]) => ({
    name: `Top ${top}, ${label}`,
    ratio: shareIn(top),
    target,
    atLeast: true,
    detail: `${Math.round(shareIn(top) * count)} of ${count}`,
  }));
}

export async function measure({ localisation, repos }) {
  const args = [CLI, "eval", "localisation", localisation, "--repos", repos, "--json"];
  const shipped = JSON.parse((await withFolder((work) => node(work, args))).stdout);
  const { places, weights } = await holdOutRepositories(localisation, repos);
  console.error(`Fitted to all cases: ${weights.join(", ")}`);
  const heldOut = (top) => places.filter((place) => place >= 0 && place < top).length / places.length;
  return [
    ...rowsFor("as shipped", shipped.cases.length, (top) => shipped[`top${top}`]),
    ...rowsFor("each repository held out", places.length, heldOut),
  ];
}
