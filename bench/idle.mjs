// What a poll costs on each board while every task waits for a person. The trackers are the tests' loopback servers.
import { join } from "node:path";
import { architect } from "../packages/agents-architect/dist/index.js";
import { businessAnalyst } from "../packages/agents-ba/dist/index.js";
import { setUp as setUpGitHub } from "../packages/board-github/test/support/board.ts";
import { boardOn, testJoan } from "../packages/board-joan/test/support/set-up.ts";
import { setUp as setUpLinear } from "../packages/board-linear/test/support/board.ts";
import { sqliteBoard } from "../packages/board-sqlite/dist/index.js";
import { openCodebase } from "../packages/codebase/dist/index.js";
import { boardClient, runAgents } from "../packages/core/dist/index.js";
import { withFaults } from "../packages/core/dist/testing.js";
import { scripted } from "../packages/llm/dist/index.js";
import { withFolder } from "./support/processes.mjs";
import { sampleTasks, writeSampleCode } from "./support/tasks.mjs";
import { asTest, onTestFinished } from "./support/test-hooks.mjs";

const TASKS = 20;

async function joan(transport) {
  const server = await testJoan();
  return { open: () => boardOn(server, transport), requests: server.requests };
}

/** Each gives a way to open the board anew, and the requests that its server has seen. */
const BOARDS = {
  async "the local board"(work) {
    function open() {
      const board = sqliteBoard({ path: join(work, "board.db") });
      onTestFinished(() => board.close());
      return board;
    }
    return { open, requests: [] };
  },
  "Joan by REST": () => joan("rest"),
  "Joan by MCP": () => joan("mcp"),
  async Linear() {
    const { open, linear } = await setUpLinear();
    return { open, requests: linear.requests };
  },
  async GitHub() {
    const { open, github } = await setUpGitHub();
    return { open, requests: github.requests };
  },
};

/** Leaves half of the tasks waiting for an answer, and half for an approval. */
async function fill(board, codebase) {
  const client = boardClient({ board });
  await client.setUp();
  for (const { title, description } of sampleTasks(TASKS)) await client.add({ title, description });
  await runAgents({ board, agents: [businessAnalyst(), architect({ codebase })] });
  const states = (await client.survey()).map(({ state }) => state);
  const [answers, reviews] = ["needs-answer", "needs-review"].map(
    (wanted) => states.filter((state) => state === wanted).length,
  );
  if (answers !== TASKS / 2 || reviews !== TASKS / 2)
    throw new Error(`Of ${TASKS} tasks, ${answers} wait for an answer and ${reviews} for an approval.`);
}

function describeRequests(requests) {
  const unchanged = requests.filter(({ status }) => status === 304).length;
  return unchanged > 0 ? `${requests.length} (${unchanged} of them free 304s)` : `${requests.length}`;
}

async function pollTwice(name, { open, requests }, codebase) {
  await fill(open(), codebase);
  requests.length = 0;
  let writes = 0;
  const polls = [];
  const model = scripted([]);
  await runAgents({
    // A new connection, so that the first poll has nothing cached.
    board: withFaults(open(), () => void writes++),
    agents: [businessAnalyst({ model, codebase }), architect({ model, codebase })],
    loop: { intervalMs: 1, maxIdlePolls: 2 },
    signal: AbortSignal.timeout(120_000),
    onEvent: ({ type, agent }) => type === "idle" && agent === "ba" && polls.push(requests.splice(0)),
  });
  if (polls.length < 2) throw new Error(`The loop on ${name} never became idle.`);
  const [first, repeated] = polls.map(describeRequests);
  return {
    name: `Model calls and writes for each poll of ${name}`,
    ratio: (model.calls.length + writes) / polls.length,
    target: 0,
    detail: `requests for ${TASKS} waiting tasks: ${first} at first, then ${repeated}`,
  };
}

export function measure() {
  return withFolder(async (work) => {
    const root = join(work, "code");
    writeSampleCode(root);
    const codebase = await openCodebase({ root, cacheDirectory: false });
    const rows = [];
    for (const [name, start] of Object.entries(BOARDS))
      rows.push(await asTest(async () => pollTwice(name, await start(work), codebase)));
    return rows;
  });
}
