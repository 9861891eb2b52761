// How a pass of the rules analyst grows with the backlog: the built CLI, on the local board.
import { CLI, localProject, node, withFolder } from "./support/processes.mjs";
import { against, whole } from "./support/rows.mjs";
import { sampleTasks } from "./support/tasks.mjs";

const SMALL = 500;
const LARGE = 5000;
const MOST_MIB = 300;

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

export async function measure() {
  const [small, large] = [await passOver(SMALL), await passOver(LARGE)];
  return [
    against(`${whole(LARGE)} tasks, against ${whole(SMALL)}`, 12, [large.ms, small.ms, "ms"]),
    against(`Peak memory for ${whole(LARGE)} tasks, against the limit`, 1, [large.mib, MOST_MIB, "MiB"]),
  ];
}
