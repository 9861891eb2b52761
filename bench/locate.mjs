// The speed of `locate`. On its own: node bench/locate.mjs TREE
import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../apps/cli/dist/index.js", import.meta.url));

const TASK = `Printing a matrix with symbolic entries gives the wrong result
Calling \`simplify\` on a \`Matrix\` and printing it with latex() drops the parentheses around negative powers,
and an empty one raises "ValueError: expected a square matrix". The same expression prints correctly with str().`;

/** The yardstick: a Node process that only reads each source file. */
const READ_SOURCES = String.raw`
const { readdirSync, readFileSync } = require("node:fs");
(function read(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = folder + "/" + entry.name;
    if (entry.isDirectory()) read(path);
    else if (/\.(py|[jt]sx?|go|java|rs)$/.test(path)) readFileSync(path, "utf8");
  }
})(process.argv[2]);`;

const REPORT_MEMORY = `process.on("exit", () => require("node:fs").writeSync(3, String(process.resourceUsage().maxRSS)));`;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Times the built CLI on copies of `tree`, and returns rows of `{ name, ratio, target, detail }`. A ratio meets its
 * target when it is no greater. The commands take turns, so that a busy spell slows them alike.
 */
export function benchLocate(tree, { rounds = 9 } = {}) {
  const work = mkdtempSync(join(tmpdir(), "bench-locate-"));
  const [one, ten, home] = ["one", "ten", "home"].map((name) => join(work, name));
  const forget = () => rmSync(join(home, ".cache"), { recursive: true, force: true });

  function node(...args) {
    const env = { ...process.env, HOME: home, USERPROFILE: home };
    const started = performance.now();
    const { status, output } = spawnSync(process.execPath, args, {
      env,
      encoding: "utf8",
      stdio: Array(4).fill("pipe"),
    });
    if (status !== 0) throw new Error(`node ${args.join(" ")} failed:\n${output[2]}`);
    return { ms: performance.now() - started, stdout: output[1], mib: Number(output[3]) / 1024 };
  }
  const locate = (root, text = TASK, ...flags) =>
    node(...flags, CLI, "locate", text, "--root", root, "--json");
  const medians = (count, round) => {
    const samples = Array.from({ length: count }, round);
    return Object.fromEntries(
      Object.keys(samples[0]).map((key) => [key, median(samples.map((each) => each[key]))]),
    );
  };

  try {
    const filter = (path) => !/[\\/](\.git|\.joan-agents(\.json)?|node_modules)$/.test(path);
    mkdirSync(home);
    cpSync(tree, one, { recursive: true, filter });
    for (let copy = 0; copy < 10; copy++) cpSync(one, join(ten, `copy${copy}`), { recursive: true });
    writeFileSync(join(work, "read.cjs"), READ_SOURCES);
    writeFileSync(join(work, "memory.cjs"), REPORT_MEMORY);

    const time = medians(rounds, () => {
      forget();
      return { first: locate(one).ms, read: node(join(work, "read.cjs"), one).ms, later: locate(one).ms };
    });

    const [{ path }] = JSON.parse(locate(one).stdout);
    appendFileSync(join(one, path), "\nquokkaburrow\n");
    if (JSON.parse(locate(one, "quokkaburrow").stdout)[0]?.path !== path)
      throw new Error("An edit was not seen.");

    const growth = medians(3, () => {
      forget();
      const runs = { small: one, large: ten, smallLater: one, largeLater: ten };
      return Object.fromEntries(
        Object.entries(runs).flatMap(([name, root]) => {
          const { ms, mib } = locate(root, TASK, "--require", join(work, "memory.cjs"));
          return [
            [`${name}Ms`, ms],
            [`${name}Mib`, mib],
          ];
        }),
      );
    });

    const row = (name, target, value, base, unit, note = "") => ({
      name: `locate, ${name}`,
      ratio: value / base,
      target,
      detail: `${value.toFixed(0)} ${unit} against ${base.toFixed(0)} ${unit}${note}`,
    });
    return [
      row("first run, against reading the files", 6, time.first, time.read, "ms"),
      row(
        "later runs, against reading the files",
        1.5,
        time.later,
        time.read,
        "ms",
        "; an edit was seen at once",
      ),
      row("ten times the tree: time of the first run", 12, growth.largeMs, growth.smallMs, "ms"),
      row("ten times the tree: time of later runs", 12, growth.largeLaterMs, growth.smallLaterMs, "ms"),
      row("ten times the tree: peak memory", 12, growth.largeMib, growth.smallMib, "MiB"),
    ];
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (!process.argv[2]) throw new Error("Usage: node bench/locate.mjs TREE");
  for (const { name, ratio, target, detail } of benchLocate(process.argv[2])) {
    console.log(`${name}: ${ratio.toFixed(2)} (at most ${target}); ${detail}`);
  }
}
