import { availableParallelism, cpus, loadavg, totalmem } from "node:os";

export function describeMachine() {
  return {
    processor: cpus()[0]?.model.trim() ?? "unknown processor",
    cores: availableParallelism(),
    memoryGib: Math.round(totalmem() / 2 ** 30),
    system: `${process.platform} ${process.arch}`,
    node: process.versions.node,
    load: Number(loadavg()[0].toFixed(1)),
  };
}

/** The first lines of a Markdown table, so that a run can be pasted into the docs as it is. */
export function heading({ processor, cores, memoryGib, system, node, load }) {
  const machine = `${processor}, ${cores} cores, ${memoryGib} GiB, ${system}, Node ${node}`;
  return `${machine}. Load at the start: ${load}.\n\n| Group | Measure | Ratio | Target | Result | Detail |\n|---|---|---|---|---|---|`;
}

const rounded = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

export function line({ group, name, ratio, target, atLeast, result, detail }) {
  const figure = ratio === undefined ? "" : rounded(ratio);
  const bound = target === undefined ? "" : `${atLeast ? "≥" : "≤"} ${rounded(target)}`;
  const cells = [
    group,
    name,
    figure,
    bound,
    ["missed", "failed"].includes(result) ? `**${result}**` : result,
    detail,
  ];
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|").replace(/\s*\n\s*/g, " ")).join(" | ")} |`;
}
