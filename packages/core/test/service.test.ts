import { BoardError, ModelError, type Service, type ServiceOptions, startService } from "@joan-agents/core";
import { inProcessDispatcher } from "@joan-agents/core/internal";
import { afterEach, describe, expect, it, vi } from "vitest";
import { PENDING, PLANNED, pending, READY, type Team, team } from "./support/team.js";

const started: Service[] = [];
afterEach(() => Promise.all(started.splice(0).map((service) => service.stop())));

function serve(t: Team, more: Partial<ServiceOptions> = {}) {
  const service = startService({ ...t.options, clock: undefined, agents: Object.values(t.agents), ...more });
  started.push(service);
  return service;
}
const until = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 5 });
const untilAborted = (signal?: AbortSignal) =>
  new Promise<never>((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason)));
const drained = (service: Service) => until(async () => expect(await service.depth()).toBe(0));

/** One task, and an analyst whose calls end only when they are cancelled. `signals` gets one entry for each call. */
function withHungAnalyst() {
  const t = team();
  t.add();
  const signals: AbortSignal[] = [];
  t.minds.analyse = (_brief, { signal }) => {
    signals.push(signal);
    return untilAborted(signal);
  };
  return { t, signals };
}

describe("the service", () => {
  it("catches up at start-up, and then reacts to events", async () => {
    const t = team();
    t.add();
    const service = serve(t);
    await until(() => expect(t.place("1")).toEqual(PENDING));
    t.say("1", "@approve-plan");
    await service.notify({ taskIds: ["1", "gone"] });
    await until(() => expect(t.place("1")).toEqual(PLANNED));
  });

  it("finds by polling what no event told it", async () => {
    const t = team();
    serve(t, { intervalMs: 10 });
    await until(() => expect(t.log.reads).toContain("listTasks"));
    t.add();
    await until(() => expect(t.place("1")).toEqual(PENDING));
  });

  it("judges once for a storm of events, and again for one that arrives during the job", async () => {
    const t = team();
    const service = serve(t, { agents: [t.agents.ba] });
    t.add({ description: "TBD" });
    const { analyse } = t.minds;
    t.minds.analyse = async (...args) => {
      if (t.briefs.length === 1) t.say("1", "settled");
      await service.notify({ taskIds: ["1"] });
      return analyse(...args);
    };
    await Promise.all(Array.from({ length: 100 }, () => service.notify({ taskIds: ["1"] })));
    await drained(service);
    expect([t.briefs.length, t.place("1")]).toEqual([2, ["Analyse", "Ready"]]);
  });

  it("lets an edit settle before it is judged, whatever else arrives", async () => {
    const t = team();
    const service = serve(t, { settleMs: 600_000, duty: "worker" });
    t.add();
    t.add({ title: "Other" });
    await service.notify({ taskIds: ["1"], textEdited: true });
    await service.notify({ taskIds: ["1", "2"] });
    await until(() => expect(t.place("2")).toEqual(PENDING));
    expect(t.bodies("1")).toEqual([]);

    await serve(t, { settleMs: 5, duty: "worker" }).notify({ taskIds: ["1"], textEdited: true });
    await until(() => expect(t.place("1")).toEqual(PENDING));
  });

  it("tries again after an outage", async () => {
    const t = team();
    t.add();
    const down = new ModelError("unavailable", "Down.", { retryAfterMs: 10 });
    t.minds.analyse = async () => (t.briefs.length === 1 ? Promise.reject(down) : READY);
    serve(t);
    await until(() => expect(t.place("1")).toEqual(PENDING));
  });

  it("hands over while a model is out of reach", async () => {
    const t = await pending();
    t.say("1", "@revise-plan more");
    t.minds.plan = () =>
      Promise.reject(new ModelError("rate-limited", "Spent.", { retryAfterMs: 3_600_000 }));
    const service = serve(t);
    await until(() => expect(t.events).toContainEqual(expect.objectContaining({ type: "backoff" })));
    t.say("1", "@approve-plan");
    await service.notify({ taskIds: ["1"] });
    await until(() => expect(t.place("1")).toEqual(PLANNED));
  });

  it("does not write once it has lost its lease", async () => {
    const t = team();
    t.add();
    const inner = inProcessDispatcher();
    const dispatcher: typeof inner = {
      ...inner,
      consume: (handler, options) =>
        inner.consume((id, lease) => handler(id, { ...lease, isHeld: async () => false }), options),
    };
    serve(t, { dispatcher });
    await until(() => expect(t.events).toContainEqual(expect.objectContaining({ outcome: "deferred" })));
    expect(t.log.writes).toEqual([]);
  });

  it("stays up when the model refuses its key: it hands over, says what it waits for, and tries again when told", async () => {
    const t = await pending();
    t.add({ title: "Other" });
    const { analyse } = t.minds;
    t.minds.analyse = () => Promise.reject(new ModelError("auth", "Bad key."));
    const service = serve(t);
    await until(() => expect(service.status().failures.size).toBe(1));
    const { failures, waitingFor } = service.status();
    const remedy = expect.stringContaining("key");
    expect(failures.get("2")).toMatchObject({ message: "Bad key.", remedy, attempts: 1 });
    expect(Date.parse(failures.get("2")?.nextTryAt ?? "")).toBeGreaterThan(Date.now());
    expect(waitingFor).toMatchObject([{ service: "ba", message: "Bad key.", remedy }]);

    t.say("1", "@approve-plan");
    await service.notify({ taskIds: ["1"] });
    await until(() => expect(t.place("1")).toEqual(PLANNED));

    t.minds.analyse = analyse;
    await service.tryNow("2");
    await until(() =>
      expect(service.status()).toEqual(expect.objectContaining({ failures: new Map(), waitingFor: [] })),
    );
    await until(() => expect(t.place("2")).toEqual(PENDING));
  });

  it("pauses a task that keeps timing out, and goes on with the others", async () => {
    const t = team();
    t.add({ title: "Slow" });
    t.add();
    const timeOut = new ModelError("unavailable", "No reply.", { reason: "time-out" });
    t.minds.analyse = async ({ task }) => (task.title === "Slow" ? Promise.reject(timeOut) : READY);
    serve(t, { intervalMs: 10 });
    await until(() => expect([t.place("1"), t.place("2")]).toEqual([["To Do", "Agents-Paused"], PENDING]));
  });

  it("refuses to try now during a wait that the model asked for, and counts no failed try", async () => {
    const t = team();
    t.add();
    t.minds.analyse = () =>
      Promise.reject(new ModelError("rate-limited", "Slow down.", { retryAfterMs: 600_000 }));
    const service = serve(t);
    await until(() =>
      expect(service.status().failures.get("1")).toMatchObject({ attempts: 1, mustWait: true }),
    );
    await expect(service.tryNow("1")).rejects.toThrow(/Nothing can be sent before .* Slow down/);
    expect([t.briefs.length, service.status().failures.get("1")?.attempts]).toEqual([1, 1]);
  });

  it("tries now after credit was added, whatever wait came with the refusal", async () => {
    const t = team();
    t.add();
    const noCredit = new ModelError("rate-limited", "No credit.", {
      reason: "billing",
      retryAfterMs: 3_600_000,
    });
    t.minds.analyse = async () => (t.briefs.length === 1 ? Promise.reject(noCredit) : READY);
    const service = serve(t);
    await until(() => expect(service.status().failures.size).toBe(1));
    await service.tryNow("1");
    await until(() => expect(t.place("1")).toEqual(PENDING));
  });

  it("calls a short rate limit by its name, and not a slow model", async () => {
    const t = team();
    t.add();
    t.minds.analyse = (_brief, { meter, signal }) => {
      meter.noteRateLimit?.(new ModelError("rate-limited", "Slow down.", { retryAfterMs: 15_000 }));
      return untilAborted(signal);
    };
    const service = serve(t);
    await until(() => expect(service.status().waitingFor).toMatchObject([{ message: "Slow down." }]));
    const { running, silentSince, failures } = service.status();
    expect([running.size, silentSince]).toEqual([0, undefined]);
    expect(failures.get("1")).toMatchObject({ message: "Slow down.", attempts: 0, mustWait: true });
  });

  it("cancels a hung call when its task is paused, and not for a comment", async () => {
    const { t, signals } = withHungAnalyst();
    const service = serve(t);
    await until(() => expect(signals).toHaveLength(1));
    t.say("1", "Any progress?");
    await service.notify({ taskIds: ["1"] });
    await service.index.inspect("1");
    expect(signals[0].aborted).toBe(false);

    t.tag("1", "Agents-Paused");
    await service.notify({ taskIds: ["1"] });
    await drained(service);
    expect([signals.length, t.log.writes, service.status().failures.size]).toEqual([1, [], 0]);
  });

  it("cancels a hung call at the next poll when no event tells of the pause", async () => {
    const { t, signals } = withHungAnalyst();
    serve(t, { intervalMs: 10 });
    await until(() => expect(signals).toHaveLength(1));
    t.tag("1", "Agents-Paused");
    await until(() => expect(signals[0].aborted).toBe(true));
  });

  it("cancels a worker's hung call, although only another process hears of the pause", async () => {
    const { t, signals } = withHungAnalyst();
    const dispatcher = inProcessDispatcher();
    serve(t, { duty: "worker", dispatcher, intervalMs: 10 });
    await dispatcher.dispatch("1");
    await until(() => expect(signals).toHaveLength(1));
    t.tag("1", "Agents-Paused");
    await until(() => expect(signals[0].aborted).toBe(true));
  });

  it("stops judging while the board refuses writes, and posts what it paid for when told to try", async () => {
    const t = team();
    for (let n = 0; n < 8; n++) t.add({ description: "Columns TBD." });
    const { addComment } = t.board;
    t.board.addComment = () => Promise.reject(new BoardError("forbidden", "It is archived."));
    const service = serve(t, { concurrency: 1 });
    await until(() =>
      expect(t.events.filter(({ outcome }) => outcome === "deferred").length).toBeGreaterThanOrEqual(5),
    );
    expect([t.briefs.length, service.status().failures.size]).toEqual([3, 8]);
    expect(service.status().waitingFor).toMatchObject([{ service: "board" }]);

    t.board.addComment = addComment;
    await service.tryNow("8");
    await until(() => expect(t.place("8")).toContain("Needs-Clarification"));
    await drained(service);
    expect(t.briefs).toHaveLength(8);
  });

  it("ends on the board's bad credentials", async () => {
    const t = team();
    t.board.describe = () => Promise.reject(new BoardError("auth", "Bad token."));
    await expect(serve(t).done).rejects.toThrow("Bad token.");
  });
});
