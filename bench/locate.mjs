// The speed of `locate`: the built CLI, on a copy of a source tree.
import { appendFileSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, node, withFolder } from "./support/processes.mjs";
import { against, medians } from "./support/rows.mjs";

const TASK = `Printing a matrix with symbolic entries gives the wrong result
Calling \`simplify\` on a \`Matrix\` and printing it with latex() drops the parentheses around negative powers,
and an empty one raises "ValueError: expected a square matrix". The same expression prints correctly with str().`;

/** The baseline: a Node process that only reads each source file. */
const READ_SOURCES = String.raw`
const { readdirSync, readFileSync } = require("node:fs");
(function read(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = folder + "/" + entry.name;
    if (entry.isDirectory()) read(path);
    else if (/\.(py|[jt]sx?|go|java|rs)$/.test(path)) readFileSync(path, "utf8");
  }
})(process.argv[2]);`;

const isSource = (path) => !/[\\/](\.git|\.joan-agents(\.json)?|node_modules|__pycache__)$/.test(path);

/** Indexes are kept under the home folder when there is no config. */
const removeIndexes = (home) => rmSync(join(home, ".cache"), { recursive: true, force: true });
const locate = (home, root, { text = TASK } = {}) =>
  node(home, [CLI, "locate", text, "--root", root, "--json"]);

async function againstReading(work, root) {
  const configured = join(work, "configured");
  mkdirSync(configured);
  writeFileSync(
    join(configured, ".joan-agents.json"),
    JSON.stringify({ board: { type: "sqlite" }, codebase: { root } }),
  );
  const withConfig = () => node(configured, [CLI, "locate", TASK, "--json"]);
  await withConfig();
  writeFileSync(join(work, "read.cjs"), READ_SOURCES);

  const time = await medians(9, async () => {
    removeIndexes(work);
    return {
      first: (await locate(work, root)).ms,
      read: (await node(work, ["read.cjs", root])).ms,
      later: (await locate(work, root)).ms,
      configured: (await withConfig()).ms,
    };
  });

  const best = async (text) => JSON.parse((await locate(work, root, { text })).stdout)[0]?.path;
  const path = await best(TASK);
  appendFileSync(join(root, path), "\nquokkaburrow\n");
  if ((await best("quokkaburrow")) !== path) throw new Error("An edit was not seen.");

  return [
    against("First run, against reading the files", 8, [time.first, time.read, "ms"]),
    against(
      "Later runs, against reading the files",
      2.5,
      [time.later, time.read, "ms"],
      "an edit was seen at once",
    ),
    against("Later runs with a config, against reading the files", undefined, [
      time.configured,
      time.read,
      "ms",
    ]),
  ];
}

export function measure({ tree }) {
  return withFolder(async (work) => {
    const root = join(work, "one");
    cpSync(tree, root, { recursive: true, filter: isSource });
    return againstReading(work, root);
  });
}
