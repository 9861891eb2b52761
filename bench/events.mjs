// How soon a webhook is acted on, and what a storm of them costs. Runs on the built packages.
import { createHmac, randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { startServer } from "../apps/server/dist/index.js";
import { businessAnalyst } from "../packages/agents-ba/dist/index.js";
import { githubBoard } from "../packages/board-github/dist/index.js";
import { memoryBoard } from "../packages/board-memory/dist/index.js";
import { boardClient } from "../packages/core/dist/index.js";
import { withFaults } from "../packages/core/dist/testing.js";

const DEFAULT_POLL_MS = 10 * 60_000;
const LATENCY_SAMPLES = 200;
const STORM = { tasks: 50, events: 1000, senders: 20, thinkingMs: 50 };

const SECRET = "benchmark";
const REPO = "acme/shop";
const DESCRIPTIONS = [
  "Make the invoice page faster and more user-friendly, etc.",
  "As an accountant, I want to export invoices as CSV so that I can reconcile them.\n\n## Acceptance criteria\n\n" +
    "- The invoice list has an Export button\n- The file has one row for each invoice",
];

/** Real HTTP, GitHub's signature check and the rules analyst, over a board in memory that only webhooks announce. */
async function withServer(thinkingMs, use) {
  const stored = memoryBoard();
  const client = boardClient({ board: stored });
  await client.setUp();
  const happenings = new EventEmitter();
  const counts = { verdicts: 0 };

  // Only this adapter's `parseWebhook` is used, which sends no request.
  const github = githubBoard({
    repo: REPO,
    token: "unused",
    apiUrl: "http://127.0.0.1:9",
    webhookSecret: SECRET,
  });
  const watched = withFaults(
    stored,
    ({ taskId }) => void happenings.emit(`write ${taskId}`, performance.now()),
  );
  const rules = businessAnalyst();
  const analyst = {
    ...rules,
    async analyse(brief, context) {
      counts.verdicts++;
      if (thinkingMs) await delay(thinkingMs);
      return rules.analyse(brief, context);
    },
  };
  const server = await startServer({
    board: { ...watched, parseWebhook: github.parseWebhook },
    agents: [analyst],
    port: 0,
  });

  async function deliver(id) {
    const body = JSON.stringify({
      action: "opened",
      repository: { full_name: REPO },
      issue: { number: Number(id) },
    });
    const headers = {
      "X-GitHub-Event": "issues",
      // No two deliveries share an id, so none is dropped as a repeat.
      "X-GitHub-Delivery": randomUUID(),
      "X-Hub-Signature-256": `sha256=${createHmac("sha256", SECRET).update(body).digest("hex")}`,
    };
    const { result } = await (
      await fetch(`${server.url}/webhooks`, { method: "POST", headers, body })
    ).json();
    if (result !== "accepted") throw new Error("A delivery was not accepted.");
  }

  async function idle() {
    do await delay(50);
    while (!/^joan_agents_queue_depth 0$/m.test(await (await fetch(`${server.url}/metrics`)).text()));
  }

  const add = async (n) =>
    (await client.add({ title: `Invoice work ${n}`, description: DESCRIPTIONS[n % 2] })).id;
  try {
    // The start-up pass must be over before any task exists.
    await idle();
    return await use({ add, deliver, idle, happenings, counts, client });
  } finally {
    await server.stop();
  }
}

async function latency({ add, deliver, happenings }) {
  const samples = [];
  for (let n = 0; n < LATENCY_SAMPLES; n++) {
    const id = await add(n);
    const written = once(happenings, `write ${id}`, { signal: AbortSignal.timeout(60_000) });
    const sentAt = performance.now();
    await deliver(id);
    const [writtenAt] = await written;
    samples.push(writtenAt - sentAt);
  }
  samples.sort((a, b) => a - b);
  const [median, slowest] = [samples[LATENCY_SAMPLES / 2], samples.at(-1)];
  return {
    name: "Webhook to first board write, over the default poll interval",
    ratio: slowest / DEFAULT_POLL_MS,
    target: 0.01,
    detail: `slowest of ${LATENCY_SAMPLES}: ${slowest.toFixed(1)} ms, median ${median.toFixed(1)} ms; rules analyst, board in memory`,
  };
}

async function storm({ add, deliver, idle, counts, client }) {
  const ids = [];
  for (let n = 0; n < STORM.tasks; n++) ids.push(await add(n));
  let sent = 0;
  async function sender() {
    while (sent < STORM.events) await deliver(ids[sent++ % STORM.tasks]);
  }
  await Promise.all(Array.from({ length: STORM.senders }, sender));
  await idle();

  const threads = await Promise.all(ids.map(async (id) => (await client.show(id)).comments));
  if (threads.some(({ length }) => length !== 1)) throw new Error("A task did not get exactly one comment.");
  return {
    name: `Verdicts per task, for ${STORM.events.toLocaleString("en")} events about ${STORM.tasks} tasks`,
    ratio: counts.verdicts / STORM.tasks,
    target: 1,
    detail: `${counts.verdicts} verdicts of ${STORM.thinkingMs} ms each; ${sent} distinct deliveries, ${STORM.senders} at a time`,
  };
}

export async function measure() {
  return [await withServer(0, latency), await withServer(STORM.thinkingMs, storm)];
}
