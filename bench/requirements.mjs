// How well the rules analyst agrees with people's labels.
import { CLI, node, withFolder } from "./support/processes.mjs";

export async function measure({ requirements }) {
  const { stdout } = await withFolder((work) =>
    node(work, [CLI, "eval", "requirements", requirements, "--json"]),
  );
  const { auc, aucInterval, caught, questioned, ready, unready } = JSON.parse(stdout);
  const interval = aucInterval?.map((end) => end.toFixed(2)).join(" to ");
  const share = (ratio, of) => ({ ratio, detail: `${Math.round(ratio * of)} of ${of}` });
  return [
    { name: "Ready tasks questioned", ...share(questioned, ready), target: 0.2 },
    { name: "Unready tasks caught", ...share(caught, unready) },
    { name: "AUC", ratio: auc, detail: `95% interval ${interval}` },
  ];
}
