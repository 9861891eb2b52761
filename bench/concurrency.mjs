// How close a pass with a slow model comes to the time that the model alone would take.
import { once } from "node:events";
import { cpSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { memoryBoard } from "../packages/board-memory/dist/index.js";
import { boardClient, runAgents } from "../packages/core/dist/index.js";
import { CLI, localProject, node, withFolder } from "./support/processes.mjs";
import { against, medians } from "./support/rows.mjs";
import { sampleTasks, writeSampleCode } from "./support/tasks.mjs";

const TASKS = 200;
const LATENCY_MS = 200;
const CONCURRENCY = 16;
/** The time of full rounds of calls with no gaps. A real pass sends its first request alone, so it cannot reach this. */
const IDEAL_MS = Math.ceil(TASKS / CONCURRENCY) * LATENCY_MS;
const TARGET = 1.25;

const VERDICT = {
  verdict: "ready",
  score: 0.9,
  criteria: [
    "The list has an Export button",
    "The file has a header row",
    "An empty list gives only the header",
  ],
  assumptions: ["Amounts keep their currency"],
};

/** Waits as a model would, and checks afterwards that each task got one call, within the limit on concurrency. */
function slowModel() {
  const seen = { calls: 0, atOnce: 0, maxAtOnce: 0 };
  return {
    seen,
    async think() {
      seen.calls++;
      seen.firstAt ??= performance.now();
      seen.maxAtOnce = Math.max(seen.maxAtOnce, ++seen.atOnce);
      await delay(LATENCY_MS);
      seen.atOnce--;
      seen.lastAt = performance.now();
      return VERDICT;
    },
    check({ ba }) {
      if (ba.ready === TASKS && seen.calls === TASKS && seen.maxAtOnce <= CONCURRENCY) return;
      throw new Error(
        `${ba.ready} tasks are ready after ${seen.calls} calls, up to ${seen.maxAtOnce} at once.`,
      );
    },
  };
}

/** The runner alone: a board in memory, and an analyst that only waits. */
async function inProcess(tasks) {
  const { think, check } = slowModel();
  const board = memoryBoard();
  const client = boardClient({ board });
  for (const { title, description } of tasks) await client.add({ title, description });
  const agents = [{ role: "ba", method: "slow", analyse: think }];
  const start = performance.now();
  check(await runAgents({ board, agents, concurrency: CONCURRENCY }));
  return performance.now() - start;
}

async function overHttp(root) {
  const { think, check, seen } = slowModel();
  const server = createServer(async (request, response) => {
    const [verdict] = await Promise.all([think(), text(request)]);
    const content = [{ type: "text", text: JSON.stringify(verdict) }];
    response.setHeader("content-type", "application/json");
    response.end(
      JSON.stringify({ content, stop_reason: "end_turn", usage: { input_tokens: 4000, output_tokens: 100 } }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const env = {
      ANTHROPIC_API_KEY: "dummy-key",
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    };
    const args = [CLI, "ba", "--concurrency", `${CONCURRENCY}`, "--json"];
    const { ms, stdout } = await node(root, args, { env });
    check(JSON.parse(stdout));
    return { process: ms, requests: seen.lastAt - seen.firstAt };
  } finally {
    server.close().closeAllConnections();
  }
}

export function measure() {
  return withFolder(async (work) => {
    const [project, copy] = [join(work, "project"), join(work, "copy")];
    // The mock gives every task the same verdict, so no task may list criteria of its own.
    const tasks = sampleTasks(TASKS).map((task) => ({
      ...task,
      description: task.description.split("## Acceptance")[0],
    }));
    await localProject(project, tasks);
    writeSampleCode(project);
    function fresh() {
      rmSync(copy, { recursive: true, force: true });
      cpSync(project, copy, { recursive: true });
      return copy;
    }
    const time = await medians(3, async () => ({
      ...(await overHttp(fresh())),
      runner: await inProcess(tasks),
    }));
    const scenario = `${TASKS} tasks, ${LATENCY_MS} ms a call, ${CONCURRENCY} at a time`;
    return [
      against(`A pass of ${scenario}, against the ideal`, TARGET, [time.runner, IDEAL_MS, "ms"]),
      against("The same through the CLI, with the local board and HTTP", undefined, [
        time.requests,
        IDEAL_MS,
        "ms",
      ]),
      against("The same with the process's start and exit", undefined, [time.process, IDEAL_MS, "ms"]),
    ];
  });
}
