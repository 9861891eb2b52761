import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { sqliteBoard } from "@joan-agents/board-sqlite";
import { boardClient } from "@joan-agents/core";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, it, onTestFinished } from "vitest";
import { workspace } from "./support/cli.js";
import { COMPLETE, REPOSITORY, SOAK, seededRandom } from "./support/soak.js";

const KILLS = SOAK ? 200 : 4;
const KILLS_A_PHASE = SOAK ? 10 : 1;
const IDS = Array.from({ length: SOAK ? 120 : 24 }, (_, index) => String(index + 1));
const named = (name: string) => ({ id: name, name });

async function newProject() {
  const cli = workspace({
    ...REPOSITORY,
    ".joan-agents.json": { board: { type: "sqlite" }, llm: { provider: "none" } },
  });
  const board = sqliteBoard({ path: cli.path(".joan-agents/board.db") });
  onTestFinished(() => board.close());
  const client = boardClient({ board });
  await client.setUp();
  await board.importTasks([
    { id: "bystander", title: "Chat", description: "", column: named("Development") },
  ]);
  const database = new DatabaseSync(cli.path(".joan-agents/board.db"), { timeout: 30_000 });
  onTestFinished(() => database.close());
  return { cli, board, client, database };
}

/** What people do before each run. Half of the tasks start vague. */
const PHASES = [
  ({ board }) =>
    board.importTasks(
      IDS.map((id, index) => ({
        id,
        title: `Export invoices for shop ${id}`,
        description: index % 2 ? COMPLETE : "Make it better. TBD",
        column: named("To Do"),
      })),
    ),
  async ({ client }) => {
    for (const [index, id] of IDS.entries()) {
      if (index % 2) await client.revise(id, "Cover a month with no invoices too.");
      else await client.edit(id, { description: COMPLETE });
    }
  },
  async ({ client }) => {
    for (const id of IDS) await client.revise(id, "Name the file after the month.");
  },
  async ({ client }) => {
    for (const id of IDS) await client.approve(id);
  },
];

/** The ids in a footer, and which other plans are already open, depend on the order of writes across tasks. */
const comparable = (text = "") =>
  text.replace(/^(<!-- joan-agents ·|\*\*Other open plans change the same files:).*\n*/gm, "");

function contents({ board }) {
  return Promise.all(
    IDS.map(async (id) => {
      const { column, tags, description, comments } = await board.getTask(id);
      const plan = comparable((await board.documents.get(id, `plan-${id}.md`))?.content);
      return {
        id,
        column,
        tags,
        description,
        plan,
        comments: comments.map(({ body }) => comparable(body)),
      };
    }),
  );
}

/** Comments from this process and from further CLI processes. Stopping resolves with all that was acknowledged. */
function startOtherWriters({ cli, board }, label: string) {
  const acknowledged: string[] = [];
  let stopped = false;
  async function keep(write: (body: string) => Promise<unknown>, name: string) {
    for (let count = 0; !stopped; count++) {
      const body = `${label} ${name} ${count}`;
      await write(body);
      acknowledged.push(body);
      await sleep(10);
    }
  }
  const writers = Promise.all([
    keep((body) => board.addComment("bystander", { body, idempotencyKey: body }), "library"),
    keep(async (body) => {
      const { code, stderr } = await cli.spawn(["task", "comment", "bystander", body]).done;
      expect(code, stderr).toBe(0);
    }, "command"),
  ]);
  return async () => {
    stopped = true;
    await writers;
    return acknowledged;
  };
}

/** Whether a task's writes stopped part-way. An approval that has not been touched yet is not that. */
async function hasUnfinishedStep({ client }) {
  const statuses = await client.survey();
  const due = statuses.filter(({ state }) => state === "to-finish");
  const views = await Promise.all(due.map(({ task }) => client.show(task.id)));
  return views.some(
    ({ task, comments }) => comments.at(-1).kind !== "person" || task.description !== COMPLETE,
  );
}

/** Spins until the run has written a few more times. A timer would mostly fire while it thinks. */
function awaitWrites({ database }, count: number) {
  const latest = database.prepare("SELECT max(changed_at) AS time FROM tasks WHERE id != 'bystander'");
  const deadline = Date.now() + 2000;
  for (let seen = latest.all()[0].time, left = count; left > 0 && Date.now() < deadline; ) {
    const { time } = latest.all()[0];
    if (time !== seen) left--;
    seen = time;
  }
}

/** Kills a run that has reported its first task, right after one of its next writes. False when it ended first. */
async function killDuringPass(project, random) {
  const run = project.cli.spawn(["run", "--loop", "--max-idle=1", "--json"]);
  const writes = 1 + random(6);
  let finished = false;
  createInterface(run.child.stdout).on("line", (line) => {
    finished ||= line.includes('"type":"idle"');
    if (run.child.killed || !line.includes('"durationMs"')) return;
    awaitWrites(project, writes);
    run.stop("SIGKILL");
  });
  const { code, stderr } = await run.done;
  // A lock that outlived its process would end the run with an error.
  expect(code ?? 0, stderr).toBe(0);
  return code === null && !finished;
}

it(`reaches the clean result after ${KILLS} kill -9, with other processes writing`, {
  timeout: 3_600_000,
}, async () => {
  const clean = await newProject();
  const expected = [];
  for (const act of PHASES) {
    await act(clean);
    await clean.cli.json(["run"]);
    expected.push(await contents(clean));
  }
  expect(expected.at(-1).filter(({ column }) => column !== "Development")).toEqual([]);

  const random = seededRandom();
  const figures = { kills: 0, leftAStepUnfinished: 0, boards: 0, otherWrites: 0 };
  while (figures.kills < KILLS) {
    expect(++figures.boards, "the runs keep ending before they can be killed").toBeLessThan(KILLS + 5);
    const project = await newProject();
    const stopWriters = startOtherWriters(project, `Board ${figures.boards}`);
    onTestFinished(stopWriters);
    for (const [phase, act] of PHASES.entries()) {
      await act(project);
      for (let round = 0; round < KILLS_A_PHASE && figures.kills < KILLS; round++) {
        if (!(await killDuringPass(project, random))) break;
        figures.kills++;
        if (await hasUnfinishedStep(project)) figures.leftAStepUnfinished++;
      }
      await project.cli.json(["run"]);
      expect(await contents(project)).toEqual(expected[phase]);
    }

    const acknowledged = await stopWriters();
    const chat = await project.board.listComments("bystander");
    expect(chat.map(({ body }) => body).sort()).toEqual(acknowledged.toSorted());
    figures.otherWrites += acknowledged.length;
    expect(project.database.prepare("PRAGMA integrity_check").all()).toEqual([{ integrity_check: "ok" }]);
  }
  if (SOAK) console.log(figures);
});
