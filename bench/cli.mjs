// The speed of `--help` and `task list`. On its own: node bench/cli.mjs
// It installs backlog.md from npm into a temporary folder, as the yardstick for `task list`.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../apps/cli/dist/index.js", import.meta.url));
const YARDSTICK = "backlog.md@1.52.0";
const TASKS = Array.from({ length: 1000 }, (_, at) => ({
  id: at + 1,
  title: `Export report ${at + 1}`,
  description: `As an accountant, I want report ${at + 1} as CSV, so that I can reconcile it.`,
}));

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function run(cwd, command, ...args) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: "utf8" });
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} failed:\n${stderr}`);
  return { ms: performance.now() - started, stdout };
}

const node = (cwd, ...args) => run(cwd, process.execPath, ...args);

function fillOurs(folder) {
  writeFileSync(join(folder, "tasks.json"), JSON.stringify(TASKS));
  node(folder, CLI, "init", "--yes");
  node(folder, CLI, "task", "import", "tasks.json");
}

/** Copies of a task that it made itself. Its look-ups in git are turned off, which only makes it quicker. */
function fillTheirs(folder) {
  writeFileSync(join(folder, "package.json"), "{}");
  run(folder, "npm", "install", "--no-audit", "--no-fund", YARDSTICK);
  run(folder, "git", "init", "--quiet");
  const backlog = join(folder, "node_modules/backlog.md/cli.js");
  node(folder, backlog, "init", "bench", "--defaults", "--integration-mode", "none");
  for (const key of ["remoteOperations", "checkActiveBranches"])
    node(folder, backlog, "config", "set", key, "false");
  node(folder, backlog, "task", "create", "Sample", "--description", "Text");
  const samplePath = join(folder, "backlog/tasks/task-1 - Sample.md");
  const sample = readFileSync(samplePath, "utf8");
  rmSync(samplePath);
  for (const { id, title, description } of TASKS) {
    const text = sample.replace("TASK-1", `TASK-${id}`).replace("Sample", title).replace("Text", description);
    writeFileSync(join(folder, `backlog/tasks/task-${id} - ${title.replaceAll(" ", "-")}.md`), text);
  }
  return backlog;
}

/** The two commands take turns, so that a busy spell slows them alike. */
function compare(name, target, rounds, ours, theirs) {
  const times = Array.from({ length: rounds }, () => [ours().ms, theirs().ms]);
  const [a, b] = [0, 1].map((side) => median(times.map((pair) => pair[side])));
  return { name, ratio: a / b, target, detail: `${a.toFixed(0)} ms against ${b.toFixed(0)} ms` };
}

/** Returns rows of `{ name, ratio, target, detail }`. A ratio meets its target when it is no greater. */
export function benchCli({ rounds = 15 } = {}) {
  const work = mkdtempSync(join(tmpdir(), "bench-cli-"));
  const [ours, theirs] = ["ours", "theirs"].map((name) => join(work, name));
  try {
    for (const folder of [ours, theirs]) mkdirSync(folder);
    fillOurs(ours);
    const backlog = fillTheirs(theirs);
    const lists = [
      () => node(ours, CLI, "task", "list"),
      () => node(theirs, backlog, "task", "list", "--plain"),
    ];
    for (const list of lists) {
      const listed = list().stdout.match(/Export report/g)?.length;
      if (listed !== TASKS.length) throw new Error(`${listed} of ${TASKS.length} tasks were listed.`);
    }
    return [
      compare(
        "--help, against node -e 0",
        3,
        rounds,
        () => node(work, CLI, "--help"),
        () => node(work, "-e", "0"),
      ),
      compare(`task list of 1,000 tasks, against ${YARDSTICK}`, 0.25, rounds, ...lists),
    ];
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const { name, ratio, target, detail } of benchCli()) {
    console.log(`${name}: ${ratio.toFixed(2)}, target ${target} (${detail})`);
  }
}
