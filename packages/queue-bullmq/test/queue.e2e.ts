import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { connectQueue } from "@joan-agents/queue-bullmq";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { needsRedis, startRedis } from "./redis.js";

needsRedis();

const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 60_000, interval: 20 });
const drained = ({ dispatcher }) => eventually(async () => expect(await dispatcher.depth()).toBe(0));

async function join(redis, options = {}) {
  const queue = await connectQueue({ url: redis.url, boardId: "board", ...options });
  onTestFinished(() => queue.close());
  return queue;
}

/** Consumes, and lets the test say when each job ends. */
function manualJobs({ dispatcher }, concurrency = 4) {
  const jobs = [];
  let ended = false;
  dispatcher.consume(
    (taskId, lease) =>
      new Promise((resolve) => {
        jobs.push({ taskId, lease, end: (result = {}) => resolve(result) });
        if (ended) resolve({});
      }),
    { concurrency },
  );
  onTestFinished(() => {
    ended = true;
    for (const job of jobs) job.end();
  });
  const job = (index: number) =>
    eventually(() => jobs[index] ?? Promise.reject(new Error(`No job ${index}`)));
  return { jobs, job };
}

function record({ dispatcher }) {
  const seen: string[] = [];
  dispatcher.consume(
    async (taskId) => {
      seen.push(taskId);
      return {};
    },
    { concurrency: 1 },
  );
  return seen;
}

describe("jobs", () => {
  it("fold while they wait, keep their order, and leave no keys behind", async () => {
    const redis = await startRedis();
    const queue = await join(redis);
    const ids = ["1", "a:b", "0:1", "导出 🚀"];
    for (const id of [...ids, ...ids]) await queue.dispatcher.dispatch(id);
    expect(await queue.dispatcher.depth()).toBe(4);
    const seen = record(queue);
    await drained(queue);
    expect(seen).toEqual(ids);
    const keys = await redis.command("KEYS", "*");
    expect(
      keys.filter((key) => !/^joan-agents:v1-\w+:(meta|id|events|marker|stalled-check)$/.test(key)),
    ).toEqual([]);
  });

  it("never overlap for one task across three workers, and the last event is always looked at", async () => {
    const redis = await startRedis();
    const workers = [await join(redis), await join(redis), await join(redis)];
    const [active, sent, lookedAt] = [new Set(), new Map(), new Map()];
    let overlaps = 0;
    for (const { dispatcher } of workers) {
      dispatcher.consume(
        async (id) => {
          if (active.has(id)) overlaps++;
          active.add(id);
          lookedAt.set(id, sent.get(id));
          await sleep(3);
          active.delete(id);
          return {};
        },
        { concurrency: 4 },
      );
    }
    for (let event = 0; event < 600; event++) {
      sent.set(`${event % 5}`, event);
      await workers[event % 3].dispatcher.dispatch(`${event % 5}`);
    }
    await drained(workers[0]);
    expect(overlaps).toBe(0);
    expect(lookedAt).toEqual(sent);
  });

  it("run exactly once more for the events that arrive during one", async () => {
    const queue = await join(await startRedis());
    const { jobs, job } = manualJobs(queue);
    await queue.dispatcher.dispatch("a");
    await job(0);
    for (const id of ["a", "a", "a", "b"]) await queue.dispatcher.dispatch(id);
    (await job(1)).end();
    expect(await jobs[0].lease.isHeld()).toBe(true);
    jobs[0].end();
    (await job(2)).end();
    await drained(queue);
    expect(jobs.map(({ taskId }) => taskId)).toEqual(["a", "b", "a"]);
  });

  it("wait out a delay, and come again when they ask to", async () => {
    const queue = await join(await startRedis());
    const { jobs, job } = manualJobs(queue, 1);
    await queue.dispatcher.dispatch("later", { delayMs: 3_600_000 });
    await queue.dispatcher.dispatch("now");
    (await job(0)).end({ retryAfterMs: 10.5 });
    (await job(1)).end({ retryAfterMs: 3_600_000 });
    await queue.dispatcher.dispatch("last");
    (await job(2)).end();
    await eventually(async () => expect(await queue.dispatcher.depth()).toBe(2));
    expect(jobs.map(({ taskId }) => taskId)).toEqual(["now", "now", "last"]);
  });

  it("do not make an event wait for a retry, whether it comes during the job or after", async () => {
    const queue = await join(await startRedis());
    const { job } = manualJobs(queue);
    await queue.dispatcher.dispatch("a");
    const first = await job(0);
    await queue.dispatcher.dispatch("a");
    first.end({ retryAfterMs: 3_600_000 });
    (await job(1)).end({ retryAfterMs: 3_600_000 });
    await eventually(async () => expect(await queue.dispatcher.depth()).toBe(1));
    await queue.dispatcher.dispatch("a");
    expect((await job(2)).taskId).toBe("a");
  });

  it("go on after a handler throws", async () => {
    const warn = vi.fn();
    const queue = await join(await startRedis(), { warn });
    const handler = vi.fn().mockRejectedValueOnce(new Error("Boom")).mockResolvedValue({});
    queue.dispatcher.consume(handler, { concurrency: 1 });
    for (const _ of [1, 2]) await queue.dispatcher.dispatch("a").then(() => drained(queue));
    expect(handler).toHaveBeenCalledTimes(2);
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("Boom"));
  });

  it("are taken over when a lease runs out, and the old holder is told", async () => {
    const redis = await startRedis();
    const [first, second] = [await join(redis, { leaseMs: 1200 }), await join(redis, { leaseMs: 1200 })];
    await first.dispatcher.dispatch("a");
    const old = await manualJobs(first, 1).job(0);
    const next = manualJobs(second);
    await redis.command("DEL", ...(await redis.command("KEYS", "*:lock")));
    expect((await next.job(0)).taskId).toBe("a");
    await eventually(() => expect(old.lease.signal.aborted).toBe(true));
    expect(await old.lease.isHeld()).toBe(false);
  });

  it("finish when their worker closes, and pass to another worker", async () => {
    const redis = await startRedis();
    const [first, second] = [await join(redis), await join(redis)];
    const { jobs, job } = manualJobs(first, 1);
    for (const id of ["a", "b"]) await first.dispatcher.dispatch(id);
    const { lease, end } = await job(0);
    const closed = vi.fn();
    const closing = first.dispatcher.close().then(closed);
    expect(await lease.isHeld()).toBe(true);
    expect(closed).not.toHaveBeenCalled();
    end({ retryAfterMs: 0 });
    await closing;
    const seen = record(second);
    await drained(second);
    expect([jobs.length, seen.toSorted()]).toEqual([1, ["a", "b"]]);
  });
});

describe("a group", () => {
  const call = { at: "2026-03-01T10:00:00Z", model: "m", inputTokens: 10, outputTokens: 5, failed: false };

  it("polls once in each interval", async () => {
    const redis = await startRedis();
    const group = [await join(redis), await join(redis), await join(redis)];
    const claims = await Promise.all(group.map(({ dispatcher }) => dispatcher.claimPoll(600_000)));
    expect(claims.filter(Boolean)).toHaveLength(1);

    const { dispatcher } = await join(redis, { boardId: "quick" });
    for (const _ of [1, 2, 3]) {
      expect(await dispatcher.claimPoll(100)).toBe(true);
      await sleep(100);
    }
  });

  it("polls at once when the process that polled last is replaced, and no other", async () => {
    const redis = await startRedis();
    const [poller, other, next] = [await join(redis), await join(redis), await join(redis)];
    await poller.dispatcher.claimPoll(600_000);
    await other.close();
    expect(await next.dispatcher.claimPoll(600_000)).toBe(false);
    await poller.close();
    expect(await next.dispatcher.claimPoll(600_000)).toBe(true);
  });

  it("shares spend and the longest rate-limit wait", async () => {
    const redis = await startRedis();
    const [a, b, c] = [await join(redis), await join(redis), await join(redis)];
    await a.ledger.record({ ...call, costUsd: 0.25, account: "one" });
    await b.ledger.record({ ...call, costUsd: null, account: "two" });
    await b.ledger.record({ ...call, costUsd: 1e-7, account: "one", at: "2026-03-02T00:00:00Z" });
    expect(await c.ledger.spentOn("2026-03-01")).toEqual({
      calls: 2,
      inputTokens: 20,
      outputTokens: 10,
      costUsd: 0.25,
      unpricedTokens: 15,
    });
    expect(await c.ledger.spentBy("one")).toMatchObject({ calls: 2, costUsd: expect.closeTo(0.2500001, 9) });

    const reset = Date.now() + 600_000;
    await a.cooldown.extend(reset);
    await b.cooldown.extend(reset - 1000);
    expect(await c.cooldown.until()).toBe(reset);
  });

  it.each([{ boardId: "other" }, { prefix: "other" }])(
    "shares nothing with one that has %o",
    async (options) => {
      const redis = await startRedis();
      const [ours, theirs] = [await join(redis), await join(redis, options)];
      await ours.dispatcher.dispatch("a");
      await ours.dispatcher.claimPoll(600_000);
      await ours.cooldown.extend(Date.now() + 600_000);
      await ours.ledger.record({ ...call, costUsd: 1, account: "one" });
      expect(await theirs.dispatcher.depth()).toBe(0);
      expect(await theirs.dispatcher.claimPoll(600_000)).toBe(true);
      expect(await theirs.cooldown.until()).toBe(0);
      expect((await theirs.ledger.spentBy("one")).calls).toBe(0);
    },
  );

  it("keeps this machine's spend when Redis is wiped", async () => {
    const [redis, elsewhere] = [await startRedis(), await startRedis()];
    const { ledger } = await join(redis, { localLedger: (await join(elsewhere)).ledger });
    await ledger.record({ ...call, costUsd: 1, account: "one" });
    await (await join(redis)).ledger.record({ ...call, costUsd: 2, account: "one" });
    expect((await ledger.spentOn("2026-03-01")).costUsd).toBe(3);
    await redis.command("FLUSHALL");
    expect((await ledger.spentOn("2026-03-01")).costUsd).toBe(1);
  });
});

describe("when Redis", () => {
  it.each([
    ["is wiped", (redis) => redis.command("FLUSHALL")],
    ["restarts empty", (redis) => redis.kill().then(redis.start)],
  ])("%s, a running job may not write and is run again, and the next poll is due", async (_, upset) => {
    const redis = await startRedis();
    const warn = vi.fn();
    const queue = await join(redis, { warn });
    const { job } = manualJobs(queue);
    await queue.dispatcher.claimPoll(600_000);
    await queue.dispatcher.dispatch("a");
    const { lease, end } = await job(0);
    await upset(redis);

    expect(await lease.isHeld()).toBe(false);
    end();
    const again = await job(1);
    expect([again.taskId, await again.lease.isHeld()]).toEqual(["a", true]);
    expect(await queue.dispatcher.claimPoll(600_000)).toBe(true);
    expect(warn.mock.calls.filter(([message]) => !message.startsWith("Lost the connection"))).toEqual([]);
  });

  it("stays away, callers get an error, nobody may write, and closing still ends", async () => {
    const redis = await startRedis();
    const warn = vi.fn();
    const queue = await join(redis, { warn });
    const reset = Date.now() + 600_000;
    await queue.cooldown.extend(reset);
    await queue.dispatcher.dispatch("a");
    const { lease, end } = await manualJobs(queue).job(0);
    await redis.kill();

    const failure = { kind: "unavailable", message: expect.stringContaining(`127.0.0.1:${redis.port}`) };
    await Promise.all([
      expect(queue.dispatcher.dispatch("b")).rejects.toMatchObject(failure),
      expect(queue.ledger.spentOn("2026-03-01")).rejects.toMatchObject(failure),
      expect(lease.isHeld()).resolves.toBe(false),
      expect(queue.cooldown.until()).resolves.toBe(reset),
    ]);
    expect(warn).toHaveBeenCalledOnce();
    end();
    await queue.close();
  });

  it("cannot be used from the start, the error says why and holds no password", async () => {
    const redis = await startRedis(["--requirepass", "right-secret"]);
    const at = (credentials: string, path = "") => `redis://${credentials}127.0.0.1:${redis.port}${path}`;
    async function expectFailure(url: string, name: string, message: RegExp) {
      const error = await join({ url }).catch((error) => error);
      expect(error).toMatchObject({ name, message: expect.stringMatching(message) });
      expect(inspect(error, { depth: 9 })).not.toContain("secret");
    }

    expect(await (await join({ url: at(":right-secret@") })).dispatcher.depth()).toBe(0);
    await expectFailure(at(":wrong-secret@"), "InputError", /refused.*WRONGPASS/);
    await expectFailure(at(""), "InputError", /refused.*NOAUTH/);
    await expectFailure(at(":right-secret@", "/99"), "InputError", /refused.*DB index/);
    await expectFailure(at(":a/secret@"), "InputError", /percent-encode/);
    await expectFailure(at(":secret@").replace("redis", "http"), "InputError", /not valid/);
    await redis.kill();
    await expectFailure(
      at(":right-secret@"),
      "BoardError",
      /Cannot reach Redis at 127\.0\.0\.1:\d+ .*ECONNREFUSED/,
    );
  });
});
