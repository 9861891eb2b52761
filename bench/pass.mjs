// How a pass of the rules analyst grows with the backlog: the built CLI, on the local board.
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CLI, localProject, node, withFolder } from "./support/processes.mjs";
import { against, medians, whole } from "./support/rows.mjs";
import { sampleTasks } from "./support/tasks.mjs";

const SMALL = 1000;
const LARGE = 10_000;
const MOST_MIB = 300;
const ROUNDS = 1;

/** Real tasks, repeated as often as it takes. */
function repeatedFrom(file) {
  const rows = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return (count) =>
    Array.from({ length: count }, (_, at) => {
      const { title, body } = rows[at % rows.length];
      return { id: at + 1, title: `${title} (${at + 1})`, description: body };
    });
}

async function passOver(work, count) {
  const copy = join(work, "copy");
  rmSync(copy, { recursive: true, force: true });
  cpSync(join(work, `${count}`), copy, { recursive: true });
  const result = await node(copy, [CLI, "ba", "--json"], { usage: true });
  const { ready, needsClarification, invalid } = JSON.parse(result.stdout).ba;
  const judged = ready + needsClarification + invalid;
  if (judged !== count) throw new Error(`${judged} of ${count} tasks got a verdict.`);
  return result;
}

function growth(label, tasksOf) {
  return withFolder(async (work) => {
    for (const count of [SMALL, LARGE]) await localProject(join(work, `${count}`), tasksOf(count));
    const bytes =
      tasksOf(SMALL).reduce((sum, { description }) => sum + Buffer.byteLength(description), 0) / SMALL;
    let peak = 0;
    const time = await medians(ROUNDS, async () => {
      const [small, large] = [await passOver(work, SMALL), await passOver(work, LARGE)];
      peak = Math.max(peak, large.mib);
      return { small: small.ms, large: large.ms, smallCpu: small.cpuMs, largeCpu: large.cpuMs };
    });
    return [
      against(
        `${whole(LARGE)} ${label} tasks, against ${whole(SMALL)}`,
        12,
        [time.large, time.small, "ms"],
        `processor time ${whole(time.largeCpu)} ms against ${whole(time.smallCpu)} ms; ${whole(bytes)} bytes a task`,
      ),
      against(`Peak memory for ${whole(LARGE)} ${label} tasks, against the limit`, 1, [
        peak,
        MOST_MIB,
        "MiB",
      ]),
    ];
  });
}

export async function measure({ requirements }) {
  const rows = await growth("made-up", sampleTasks);
  return requirements ? [...rows, ...(await growth("real", repeatedFrom(requirements)))] : rows;
}
