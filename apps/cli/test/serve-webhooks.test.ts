import { createHmac } from "node:crypto";
import { businessAnalyst } from "@joan-agents/agents-ba";
import { githubBoard } from "@joan-agents/board-github";
import { joanBoard } from "@joan-agents/board-joan";
import { linearBoard } from "@joan-agents/board-linear";
import { memoryBoard } from "@joan-agents/board-memory";
import { inProcessDispatcher } from "@joan-agents/core/internal";
import { startServer } from "@joan-agents/server";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const webhookSecret = "the-webhook-secret";
// Only each adapter's `parseWebhook` is used, which sends no request.
const apiUrl = "http://127.0.0.1:9";
const hmac = (secret, body) => createHmac("sha256", secret).update(body).digest("hex");

const trackers = {
  github: {
    adapter: () => githubBoard({ repo: "acme/shop", token: "dummy", apiUrl, webhookSecret }),
    payload: () => ({
      action: "opened",
      repository: { full_name: "acme/shop" },
      issue: { number: 7, title: "导出" },
    }),
    headers: (signature) => ({
      "X-GitHub-Event": "issues",
      "X-GitHub-Delivery": "d1",
      "X-Hub-Signature-256": `sha256=${signature}`,
    }),
  },
  joan: {
    adapter: () => joanBoard({ projectId: "p1", token: "dummy", apiUrl, webhookSecret }),
    payload: () => ({ task_id: "7", project_id: "p1", title: "导出" }),
    headers: (signature) => ({ "X-Joan-Signature": `sha256=${signature}` }),
  },
  linear: {
    adapter: () => linearBoard({ team: "ENG", apiKey: "dummy", apiUrl, webhookSecret }),
    payload: () => ({
      type: "Issue",
      action: "create",
      data: { id: "7", title: "导出" },
      webhookTimestamp: Date.now(),
    }),
    headers: (signature) => ({ "Linear-Delivery": "d1", "Linear-Signature": signature }),
  },
};

async function listen(name) {
  const { adapter, payload, headers } = trackers[name];
  const dispatch = vi.fn(async () => {});
  const server = await startServer({
    board: { ...memoryBoard(), parseWebhook: adapter().parseWebhook },
    agents: [businessAnalyst()],
    duty: "scheduler",
    dispatcher: { ...inProcessDispatcher(), dispatch },
    port: 0,
  });
  onTestFinished(() => server.stop());

  async function deliver({ secret = webhookSecret, changes = {}, chunked = false } = {}) {
    const text = JSON.stringify({ ...payload(), ...changes }, null, 1);
    const body = chunked ? new Blob([text]).stream() : text;
    const init = { method: "POST", headers: headers(hmac(secret, text)), body, duplex: "half" };
    const response = await fetch(`${server.url}/webhooks/${name}`, init);
    return (await response.json()).result ?? response.status;
  }
  return { deliver, queued: () => dispatch.mock.calls.map(([id]) => id) };
}

describe.each(Object.keys(trackers))("a delivery from %s", (name) => {
  test("is queued only with the right signature", async () => {
    const { deliver, queued } = await listen(name);
    expect(await deliver({ secret: "another-secret" })).toBe(401);
    expect(queued()).toEqual([]);
    expect(await deliver()).toBe("accepted");
    expect(queued()).toEqual(["7"]);
  });

  test.each([false, true])("is refused when it is too large (chunked: %s)", async (chunked) => {
    const { deliver, queued } = await listen(name);
    expect(await deliver({ changes: { padding: "x".repeat(2 ** 20) }, chunked })).toBe(413);
    expect(queued()).toEqual([]);
    expect(await deliver()).toBe("accepted");
  });
});

test.each(["github", "linear"])("a repeated delivery from %s is dropped", async (name) => {
  const { deliver, queued } = await listen(name);
  expect([await deliver(), await deliver()]).toEqual(["accepted", "repeated"]);
  expect(queued()).toEqual(["7"]);
});

test("a stale delivery from Linear is refused", async () => {
  const { deliver, queued } = await listen("linear");
  expect(await deliver({ changes: { webhookTimestamp: Date.now() - 5 * 60_000 } })).toBe(401);
  expect(queued()).toEqual([]);
});
