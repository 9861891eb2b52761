import { connect } from "node:net";
import { BoardError } from "@joan-agents/core";
import { inProcessDispatcher } from "@joan-agents/core/internal";
import { withFaults } from "@joan-agents/core/testing";
import { startServer } from "@joan-agents/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { easyAgents, preparedBoard, ready, testApp, until } from "./support.js";

/** A server that does not poll, so that only a delivery can start work. */
async function listening(options = {}) {
  const parseWebhook = vi.fn(async (request: Request) => {
    if (request.headers.get("Signature") !== "good") throw new BoardError("auth", "Set the secret.");
    return request.json().catch(() => Promise.reject(new BoardError("invalid", "Not JSON.")));
  });
  const { board, person } = await preparedBoard({ parseWebhook });
  const { agents, analyst, planner } = easyAgents();
  const start = () => {
    const server = testApp({ board, agents, duty: "worker", ...options });
    const send = (body, path = "/webhooks") =>
      server.request(path, {
        method: "POST",
        body,
        duplex: "half",
        headers: { Signature: "good", Host: "tunnel.example" },
      });
    const deliver = async (event, path?) => (await (await send(JSON.stringify(event), path)).json()).result;
    const idle = () =>
      until(async () => expect(await server.metrics()).toContain("joan_agents_queue_depth 0\n"));
    return { ...server, send, deliver, idle };
  };
  const planned = (id) => until(async () => expect((await person.show(id)).state).toBe("needs-review"));
  return { ...start(), start, person, planned, analyst, planner, parseWebhook };
}

test("the same delivery twice at once, and again after a restart, makes one plan", async () => {
  const { app, start, deliver, person, planned, analyst, planner } = await listening();
  const { id } = await person.add({ title: "Export invoices" });
  const event = { taskIds: [id], deliveryId: "one" };

  expect((await Promise.all([deliver(event), deliver(event)])).sort()).toEqual(["accepted", "repeated"]);
  await planned(id);
  await app.stop();

  const restarted = start();
  expect(await restarted.deliver(event)).toBe("accepted");
  await restarted.idle();
  expect((await person.show(id)).comments.map(({ kind }) => kind)).toEqual(["ready", "plan"]);
  expect([analyst.analyse.mock.calls.length, planner.plan.mock.calls.length]).toEqual([1, 1]);
});

test("two different events from one webhook are both handled, on either route", async () => {
  const { deliver, person, planned } = await listening();
  const [first, second] = [await person.add({ title: "First" }), await person.add({ title: "Second" })];
  expect(await deliver({ taskIds: [first.id], deliveryId: "one" })).toBe("accepted");
  expect(await deliver({ taskIds: [second.id], deliveryId: "two" }, "/webhooks/linear")).toBe("accepted");
  await Promise.all([planned(first.id), planned(second.id)]);
});

test("deliveries without an id are never taken for repeats, and old ids are forgotten", async () => {
  const { deliver } = await listening();
  expect([await deliver({ taskIds: [] }), await deliver({ taskIds: [] })]).toEqual(["accepted", "accepted"]);
  for (let n = 0; n <= 10_000; n++) await deliver({ taskIds: [], deliveryId: `id-${n}` });
  expect(await deliver({ taskIds: [], deliveryId: "id-1" })).toBe("repeated");
  expect(await deliver({ taskIds: [], deliveryId: "id-0" })).toBe("accepted");
});

test("the reply waits for no queue, and a delivery that was not queued can come again", async () => {
  const failures = [];
  const dispatch = () => new Promise((_, reject) => failures.push(reject));
  const { deliver, logs } = await listening({ dispatcher: { ...inProcessDispatcher(), dispatch } });
  const event = { taskIds: ["1"], deliveryId: "one" };
  expect(await deliver(event)).toBe("accepted");

  await until(() => expect(failures).toHaveLength(1));
  failures[0](new Error("The queue is down."));
  await until(() =>
    expect(logs.at(-1)).toMatchObject({ level: "error", message: expect.stringContaining("is down") }),
  );
  expect(await deliver(event)).toBe("accepted");
});

test("a refused delivery tells the log why, and the sender only that it was", async () => {
  const { request, send, logs, metrics } = await listening();
  const unsigned = await request("/webhooks", { method: "POST", body: "{}" });
  expect([unsigned.status, await unsigned.json()]).toEqual([
    401,
    { error: "The delivery could not be verified." },
  ]);
  expect(logs.at(-1)).toMatchObject({
    level: "warn",
    status: 401,
    message: "POST /webhooks: Set the secret.",
  });
  expect((await send("not JSON")).status).toBe(400);
  expect(await metrics()).toContain('joan_agents_webhooks_total{result="refused"} 2\n');
});

test("a body is refused at 1 MiB, before the rest is read", async () => {
  const { send, parseWebhook } = await listening();
  const padded = (size) => '{"taskIds":[]}'.padEnd(size);
  let pulled = 0;
  const endless = new ReadableStream({
    pull(stream) {
      pulled += 2 ** 16;
      stream.enqueue(new Uint8Array(2 ** 16));
    },
  });
  expect((await send(endless)).status).toBe(413);
  expect(pulled).toBeLessThan(1.25 * 2 ** 20);
  expect((await send(padded(2 ** 20 + 1))).status).toBe(413);
  expect(parseWebhook).not.toHaveBeenCalled();
  expect((await send(padded(2 ** 20))).status).toBe(200);
});

test("a board without webhooks says so", async () => {
  const response = await testApp(await preparedBoard()).request("/webhooks", { method: "POST", body: "{}" });
  expect([response.status, await response.json()]).toEqual([404, { error: "This board has no webhooks." }]);
});

test("a run of edits is judged once, as it ends", async () => {
  const { deliver, person, planned, analyst } = await listening({ settleMs: 1500 });
  const { id } = await person.add({ title: "Export" });
  for (const description of ["As", "As CSV", "As CSV, with totals."]) {
    await person.edit(id, { description });
    await deliver({ taskIds: [id], textEdited: true });
  }
  await planned(id);
  expect(analyst.analyse.mock.calls.map(([brief]) => brief.task.description)).toEqual([
    "As CSV, with totals.",
  ]);
});

test("metrics count outcomes, latency, tokens and cost", async () => {
  const { board, person } = await preparedBoard();
  await person.add({ title: "Export invoices" });
  const { analyst } = easyAgents();
  analyst.analyse.mockImplementation(async (_brief, { meter }) => {
    await meter.record(
      { id: 'odd"name', price: { input: 1, output: 5 } },
      { inputTokens: 250_000, outputTokens: 50_000 },
    );
    return ready;
  });
  const { metrics } = testApp({ board, agents: [analyst] });

  await until(async () =>
    expect((await metrics()).split("\n")).toEqual(
      expect.arrayContaining([
        "# TYPE joan_agents_task_duration_seconds histogram",
        'joan_agents_tasks_total{agent="ba",outcome="ready"} 1',
        'joan_agents_task_duration_seconds_bucket{le="+Inf",agent="ba"} 1',
        'joan_agents_task_duration_seconds_count{agent="ba"} 1',
        'joan_agents_tokens_total{model="odd\\"name",direction="input"} 250000',
        'joan_agents_tokens_total{model="odd\\"name",direction="output"} 50000',
        'joan_agents_cost_usd_total{model="odd\\"name"} 0.5',
        "joan_agents_queue_depth 0",
      ]),
    ),
  );
});

test("a stop lets a begun write finish, and no open connection holds it up", async () => {
  const { stored, person } = await preparedBoard();
  const { id } = await person.add({ title: "Export invoices" });
  let release: (() => void) | undefined;
  const board = withFaults(stored, ({ method }) =>
    method === "addComment" ? new Promise((resolve) => (release = () => resolve(undefined))) : undefined,
  );
  const server = await startServer({ board, agents: [easyAgents().analyst], port: 0 });
  const stalled = connect(server.port, "127.0.0.1").on("error", () => undefined);
  onTestFinished(() => void stalled.destroy());
  stalled.write("GET /healthz HTTP/1.1\r\n");
  await until(() => expect(release).toBeDefined());

  const stopped = server.stop();
  expect((await fetch(`${server.url}/healthz`)).status).toBe(503);
  release();
  await stopped;
  expect((await person.show(id)).task).toMatchObject({ column: "Analyse", tags: ["Ready"] });
  await expect(fetch(`${server.url}/healthz`)).rejects.toThrow();
});

test("a port in use is named, and no agent starts", async () => {
  const { board, person } = await preparedBoard();
  const first = await startServer({ board, agents: [], port: 0 });
  onTestFinished(() => first.stop());
  await person.add({ title: "Export invoices" });
  const { analyst } = easyAgents();
  await expect(startServer({ board, agents: [analyst], port: first.port })).rejects.toThrow(/is in use/);
  expect(analyst.analyse).not.toHaveBeenCalled();
});

test("refused credentials end the server", async () => {
  const { board } = await preparedBoard({
    describe: () => Promise.reject(new BoardError("auth", "Bad token.")),
  });
  const server = await startServer({ board, agents: easyAgents().agents, port: 0 });
  await expect(server.done).rejects.toThrow("Bad token.");
  await expect(fetch(`${server.url}/healthz`)).rejects.toThrow();
});
