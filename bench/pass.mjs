// How the time of a pass by rules grows with the backlog, and how that of an idle run grows with the finished tasks.
// Both use the built CLI and the local board.
import { createRequire } from "node:module";
import { join } from "node:path";
import { CLI, localProject, node, withFolder } from "./support/processes.mjs";
import { against, medians, whole } from "./support/rows.mjs";
import { sampleTasks } from "./support/tasks.mjs";

const { DatabaseSync } = createRequire(CLI)("@photostructure/sqlite");

const SMALL = 500;
const LARGE = 5000;
const MAX_MIB = 300;

function passOver(count) {
  return withFolder(async (project) => {
    await localProject(project, sampleTasks(count));
    const result = await node(project, [CLI, "ba", "--json"], { usage: true });
    const { ready, needsClarification, invalid } = JSON.parse(result.stdout).ba;
    const judged = ready + needsClarification + invalid;
    if (judged !== count) throw new Error(`${judged} of ${count} tasks got a verdict.`);
    return result;
  });
}

/** Makes a project with this many handed-over tasks, and returns a function that times an idle `run` in it. */
async function idleProject(project, count) {
  await localProject(project, sampleTasks(100));
  // Handing over so many through the CLI would take hours.
  const database = new DatabaseSync(join(project, ".joan-agents/board.db"));
  database.exec(`
    UPDATE tasks SET column_name = 'Development', tags = '["Planned"]';
    WITH RECURSIVE copies(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < ${count / 100})
    INSERT INTO tasks (id, column_name, tags, priority, created_at, changed_at, title, description)
    SELECT id || '-' || n, column_name, tags, priority, created_at, changed_at, title, description FROM tasks, copies`);
  database.close();
  const run = async () => (await node(project, [CLI, "run", "--json"])).ms;
  // The first run reads every task.
  await run();
  return run;
}

function idleRuns() {
  return withFolder(async (work) => {
    const few = await idleProject(join(work, "few"), LARGE);
    const many = await idleProject(join(work, "many"), 10 * LARGE);
    return medians(5, async () => ({ few: await few(), many: await many() }));
  });
}

export async function measure() {
  const idle = await idleRuns();
  const [small, large] = [await passOver(SMALL), await passOver(LARGE)];
  return [
    against(`${whole(LARGE)} tasks, against ${whole(SMALL)}`, 12, [large.ms, small.ms, "ms"]),
    against(`Peak memory for ${whole(LARGE)} tasks, against the limit`, 1, [large.mib, MAX_MIB, "MiB"]),
    against(`An idle run over ${whole(10 * LARGE)} handed-over tasks, against ${whole(LARGE)}`, 1.5, [
      idle.many,
      idle.few,
      "ms",
    ]),
  ];
}
