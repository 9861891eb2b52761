// The speed of `--help` and `task list`. It installs backlog.md from npm into a temporary folder, as a baseline.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, localProject, node, run, withFolder } from "./support/processes.mjs";
import { against, medians } from "./support/rows.mjs";

const ROUNDS = 9;
const BASELINE = "backlog.md@1.52.0";
const TASKS = Array.from({ length: 1000 }, (_, at) => ({
  id: at + 1,
  title: `Export report ${at + 1}`,
  description: `As an accountant, I want report ${at + 1} as CSV, so that I can reconcile it.`,
}));

/** Installs backlog.md, and fills it with copies of a task that it wrote. Its git look-ups are off, which makes it quicker. */
async function setUpBaseline(folder, into) {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  await run("npm", ["install", "--prefix", folder, "--no-audit", "--no-fund", BASELINE], { cwd: folder });
  await run("git", ["init", "--quiet"], { cwd: folder });
  const backlog = (...args) =>
    node(folder, [join(folder, "node_modules/backlog.md/cli.js"), ...args], { into });
  await backlog("init", "bench", "--defaults", "--integration-mode", "none");
  for (const key of ["remoteOperations", "checkActiveBranches"]) await backlog("config", "set", key, "false");
  await backlog("task", "create", "Sample", "--description", "Text");
  const samplePath = join(folder, "backlog/tasks/task-1 - Sample.md");
  const sample = readFileSync(samplePath, "utf8");
  rmSync(samplePath);
  for (const { id, title, description } of TASKS) {
    const text = sample.replace("TASK-1", `TASK-${id}`).replace("Sample", title).replace("Text", description);
    writeFileSync(join(folder, `backlog/tasks/task-${id} - ${title.replaceAll(" ", "-")}.md`), text);
  }
  return backlog;
}

function timeOfList({ ms, stdout }) {
  const listed = stdout.match(/Export report/g)?.length;
  if (listed !== TASKS.length) throw new Error(`${listed} of ${TASKS.length} tasks were listed.`);
  return ms;
}

export function measure() {
  return withFolder(async (work) => {
    // backlog.md can exit before a pipe has taken all of its output, so both lists are written to a file.
    const into = join(work, "list.txt");
    const ours = join(work, "ours");
    await localProject(ours, TASKS);
    const backlog = await setUpBaseline(join(work, "theirs"), into);
    const time = await medians(ROUNDS, async () => ({
      help: (await node(work, [CLI, "--help"])).ms,
      bare: (await node(work, ["-e", "0"])).ms,
      ours: timeOfList(await node(ours, [CLI, "task", "list"], { into })),
      theirs: timeOfList(await backlog("task", "list", "--plain")),
    }));
    return [
      against("`--help`, against `node -e 0`", 3, [time.help, time.bare, "ms"]),
      against(`\`task list\` of 1,000 tasks, against \`${BASELINE}\``, 1 / 3, [time.ours, time.theirs, "ms"]),
    ];
  });
}
