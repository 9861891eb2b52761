// How well the rules analyst agrees with people's labels: as shipped, and refitted without the rows that it is scored on.
import { fitAnalyst } from "./fit-analyst.ts";
import { CLI, node, withFolder } from "./support/processes.mjs";

function rowsFor(label, { auc, aucInterval, caught, questioned, ready, unready }) {
  const interval = aucInterval?.map((end) => end.toFixed(2)).join(" to ");
  const share = (ratio, of) => ({ ratio, detail: `${Math.round(ratio * of)} of ${of}` });
  return [
    { name: `AUC, ${label}`, ratio: auc, target: 0.7, atLeast: true, detail: `95% interval ${interval}` },
    { name: `Unready tasks caught, ${label}`, ...share(caught, unready), target: 0.5, atLeast: true },
    { name: `Ready tasks questioned, ${label}`, ...share(questioned, ready), target: 0.3 },
  ];
}

export async function measure({ requirements }) {
  const { stdout } = await withFolder((work) =>
    node(work, [CLI, "eval", "requirements", requirements, "--json"]),
  );
  const { heldOut, source } = fitAnalyst(requirements);
  console.error(`Fitted to all rows:\n${source}`);
  return Object.entries({ "as shipped": JSON.parse(stdout), ...heldOut }).flatMap(([label, metrics]) =>
    rowsFor(label, metrics),
  );
}
