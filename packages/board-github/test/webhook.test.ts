import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { setUp } from "./support/board.js";

// GitHub's published example.
const SECRET = "It's a Secret to Everybody";
const HELLO_SIGNATURE = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";

const opened = {
  action: "opened",
  repository: { full_name: "Acme/Shop" },
  issue: { number: 7, title: "好" },
};

async function deliver(payload, { webhookSecret = SECRET, secret = SECRET, ...headers } = {}) {
  const { github, board } = await setUp({ webhookSecret });
  const body = typeof payload === "string" ? payload : JSON.stringify(payload);
  const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
  const all = {
    "x-github-event": "issues",
    "x-github-delivery": "one",
    "x-hub-signature-256": signature,
    ...headers,
  };
  return board.parseWebhook(new Request(github.apiUrl, { method: "POST", body, headers: all }));
}

test("the emulator's signed deliveries name the issue, and tell an edit of its text", async ({
  onTestFinished,
}) => {
  const { github, board } = await setUp({ webhookSecret: SECRET });
  const events = [];
  const receiver = createServer(async (request, response) => {
    const init = { method: "POST", headers: request.headers, body: await buffer(request) };
    events.push(await board.parseWebhook(new Request(github.apiUrl, init)));
    response.end();
  });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void receiver.close());
  const id = await github.addIssue();
  const config = { url: `http://127.0.0.1:${receiver.address().port}`, secret: SECRET, content_type: "json" };
  await github.act("acme", "POST", "/hooks", { events: ["issues", "issue_comment"], config });

  await github.addComment(id, "An answer");
  await vi.waitUntil(() => events.length === 1, 60_000);
  await github.act("acme", "PATCH", `/issues/${id}`, { body: "More detail" });
  await vi.waitUntil(() => events.length === 2, 60_000);
  expect(events).toMatchObject([
    { taskIds: [id], textEdited: false },
    { taskIds: [id], textEdited: true },
  ]);
  expect(events[0].deliveryId).not.toBe(events[1].deliveryId);
});

test.each([
  ["a form", `payload=${encodeURIComponent(JSON.stringify(opened))}`, {}, ["7"]],
  [
    "a late delivery, which has no signed time",
    { ...opened, issue: { number: 7, updated_at: "2001-01-01T00:00:00Z" } },
    {},
    ["7"],
  ],
  [
    "a pull request",
    { ...opened, issue: { number: 7, pull_request: {} } },
    { "x-github-event": "issue_comment" },
    [],
  ],
  ["another repository", { ...opened, repository: { full_name: "acme/site" } }, {}, []],
  [
    "GitHub's example",
    "Hello, World!",
    { "x-github-event": "ping", "x-hub-signature-256": HELLO_SIGNATURE },
    [],
  ],
])("%s", async (_, payload, headers, taskIds) => {
  expect(await deliver(payload, headers)).toMatchObject({ taskIds, deliveryId: "one" });
});

test.each([
  ["another secret", opened, { secret: "other" }, "auth"],
  ["any delivery, when no secret is set", opened, { webhookSecret: "", secret: "" }, "auth"],
  ["no signature", opened, { "x-hub-signature-256": "" }, "auth"],
  ["another body's signature", opened, { "x-hub-signature-256": HELLO_SIGNATURE }, "auth"],
  ["a body that is not JSON", "{", {}, "invalid"],
  ["an event without its issue", { ...opened, issue: null }, {}, "invalid"],
])("%s is refused", async (_, payload, headers, kind) => {
  await expect(deliver(payload, headers)).rejects.toMatchObject({ kind });
});
