import { fileURLToPath } from "node:url";
import { boardClient } from "@joan-agents/core";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { restBoard } from "../../../examples/rest-board/src/index.js";
import { startTracker } from "../../../examples/rest-board/tracker/server.js";
import { needsRedis, startRedis } from "../../../packages/queue-bullmq/test/redis.js";
import { workspace } from "./support/cli.js";
import { COMPLETE, REPOSITORY, SOAK, seededRandom } from "./support/soak.js";

const TASKS = SOAK ? 500 : 24;
const LOCAL = { board: { type: "sqlite" }, llm: { provider: "none" } };
const WAITING = /Waiting for tasks/;

const eventually = (check: () => unknown) =>
  vi.waitFor(check, { timeout: SOAK ? 900_000 : 100_000, interval: SOAK ? 500 : 50 });

describe("with Redis", () => {
  needsRedis();

  it("a worker that cannot reach it names the server and not the password", async () => {
    const redis = await startRedis();
    await redis.kill();
    const env = { REDIS_URL: `redis://:s3cret@127.0.0.1:${redis.port}` };
    const { code, stdout, stderr } = await workspace({ ".joan-agents.json": LOCAL }, env).run([
      "worker",
      "--verbose",
    ]);
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining(`Cannot reach Redis at 127.0.0.1:${redis.port}`),
    ]);
    expect(stdout + stderr).not.toContain("s3cret");
  });

  it("serve only queues, a worker does the work and locks a run out, and both stop cleanly", async () => {
    const { url } = await startRedis();
    const cli = workspace({ ...REPOSITORY, ".joan-agents.json": { ...LOCAL, queue: { url } } });
    await cli.json(["init", "--yes"]);
    const serve = cli.spawn(["serve", "--port", "0"]);
    await serve.waitFor(/Review page/);
    const { id } = await cli.json(["task", "add", "--title", "Export invoices", "--description", COMPLETE]);
    const worker = cli.spawn(["worker"]);
    await worker.waitFor(/plan-created/);
    expect((await cli.json(["task", "show", id])).tags).toEqual(["Plan-Pending-Approval"]);
    expect((await cli.run(["run"])).stderr).toMatch(/already running on this board/);
    expect(serve.output.stderr).not.toMatch(/marked Ready|plan-created/);
    expect(cli.read(".joan-agents/journal.jsonl")).toContain("plan-created");
    expect([(await worker.stop()).code, (await serve.stop()).code]).toEqual([0, 0]);
  });

  it(`three workers post each comment once for ${TASKS} tasks, through doubled events, a kill and a restart`, {
    timeout: 3_600_000,
  }, async () => {
    const random = seededRandom();
    const [redis, tracker] = [await startRedis(), await startTracker()];
    onTestFinished(() => tracker.close());
    const client = boardClient({ board: restBoard({ url: tracker.url, token: "demo" }) });
    await client.setUp();
    const config = {
      board: {
        module: fileURLToPath(new URL("fixtures/hooked-board.js", import.meta.url)),
        apiUrl: tracker.url,
      },
      llm: { provider: "none" },
      settings: { pollingIntervalMinutes: SOAK ? 0.25 : 0.04 },
      queue: { leaseSeconds: SOAK ? 10 : 3 },
    };
    const cli = workspace(
      { ...REPOSITORY, ".joan-agents.json": config },
      { REDIS_URL: redis.url, TRACKER_TOKEN: "demo" },
    );
    const workers = [1, 2, 3].map(() => cli.spawn(["worker"]));
    const replicas = [1, 2].map(() => cli.spawn(["serve", "--port", "0"]));
    const hooks = await Promise.all(
      replicas.map(async ({ waitFor }) => `${(await waitFor(/POST (\S+)/))[1]}`),
    );
    await Promise.all(workers.map(({ waitFor }) => waitFor(WAITING)));

    const count = (outcome: string, among = workers) =>
      among.reduce((sum, { output }) => sum + output.stderr.split(`"outcome":"${outcome}"`).length - 1, 0);
    const allHaveTag = (tag: string) =>
      eventually(async () => expect((await client.list({ tag })).length).toBe(TASKS));
    let deliveries = 0;

    /** Each replica gets every event, so neither can tell that it is a repeat. */
    async function deliverTwice(ids: string[], event: string) {
      for (const id of ids) {
        const body = JSON.stringify({ taskIds: [id], deliveryId: `${event}-${id}` });
        const replies = await Promise.all(
          hooks.map((hook) => fetch(hook, { method: "POST", body }).then((reply) => reply.json())),
        );
        expect(replies).toEqual([{ result: "accepted" }, { result: "accepted" }]);
        deliveries += 2;
      }
    }

    /** Resolves when a worker reports an outcome that makes `due` true: its other jobs are then in mid-step. */
    const when = (due: () => boolean) =>
      new Promise<void>((resolve) => {
        const look = () => {
          if (!due()) return;
          for (const { events } of workers) events.off("output", look);
          resolve();
        };
        for (const { events } of workers) events.on("output", look);
      });

    const started = Date.now();
    const [victim, ...survivors] = workers;
    const killAfter = 1 + random(TASKS / 12);
    const killed = when(() => count("ready", [victim]) >= killAfter).then(() => victim.stop("SIGKILL"));
    const ids: string[] = [];
    for (let index = 0; index < TASKS; index++) {
      ids.push((await client.add({ title: `Export invoices for shop ${index}`, description: COMPLETE })).id);
    }
    await deliverTwice(ids, "created");
    // Redis still holds the dead worker's jobs, so only a takeover gets every task this far.
    await allHaveTag("Plan-Pending-Approval");
    expect(victim.child.killed).toBe(true);
    await killed;

    const restartAfter = 1 + random(TASKS / 2);
    const restarted = when(() => count("plan-approved") >= restartAfter)
      .then(redis.kill)
      .then(redis.start);
    for (const id of ids) await client.approve(id);
    await deliverTwice(ids, "approved");
    await restarted;
    await eventually(async () =>
      expect((await client.survey()).filter(({ state }) => state === "handed-over").length).toBe(TASKS),
    );

    const exits = await Promise.all([...survivors, ...replicas].map(({ stop }) => stop()));
    expect(exits.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
    for (const id of ids) {
      const { task, comments } = await client.show(id);
      expect([id, task.column, task.tags, comments.map(({ kind }) => kind)]).toEqual([
        id,
        "Development",
        ["Planned"],
        ["ready", "plan", "person", "closing"],
      ]);
      expect(task.description.split("## Implementation Plan")).toHaveLength(2);
    }
    if (SOAK) {
      const plansByWorker = workers.map((worker) => count("plan-created", [worker]));
      console.log({
        tasks: TASKS,
        deliveries,
        killAfter,
        restartAfter,
        plansByWorker,
        seconds: (Date.now() - started) / 1000,
      });
    }
  });
});
