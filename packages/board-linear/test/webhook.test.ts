import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { setUp } from "./support/board.js";

const SECRET = "dummy-secret";
const eng = { id: "team-1", key: "ENG" };
const issueEvent = { type: "Issue", action: "update", webhookId: "hook", data: { id: "issue-1", team: eng } };

async function deliver(event, { webhookSecret = SECRET, secret = SECRET, ageMs = 0, headers = {} } = {}) {
  const { linear, board } = await setUp({ webhookSecret });
  const body =
    typeof event === "string" ? event : JSON.stringify({ webhookTimestamp: Date.now() - ageMs, ...event });
  const signature = createHmac("sha256", secret).update(body).digest("hex");
  return board.parseWebhook(
    new Request(linear.apiUrl, {
      method: "POST",
      body,
      headers: { "linear-signature": signature, ...headers },
    }),
  );
}

test.each([
  ["an issue", issueEvent, ["issue-1"]],
  [
    "a comment",
    { type: "Comment", data: { id: "c", body: "好", issue: { id: "issue-2", team: eng } } },
    ["issue-2"],
  ],
  [
    "a comment that names only its issue's id",
    { type: "Comment", data: { id: "c", issueId: "issue-3" } },
    ["issue-3"],
  ],
  ["a comment on a project", { type: "Comment", data: { id: "c", issueId: null } }, []],
  [
    "another team's issue",
    { type: "Issue", data: { id: "issue-4", team: { id: "team-2", key: "OPS" } } },
    [],
  ],
  ["a label", { type: "IssueLabel", data: { id: "label-1" } }, []],
  ["an event without data", { type: "AgentSessionEvent" }, []],
])("%s", async (_, event, taskIds) => {
  expect((await deliver(event)).taskIds).toEqual(taskIds);
});

test("an edit of the text is told from other updates", async () => {
  const edited = async (updatedFrom) => (await deliver({ ...issueEvent, updatedFrom })).textEdited;
  expect(await edited({ description: null })).toBe(true);
  expect(await edited({ title: "Old" })).toBe(true);
  expect(await edited({ stateId: "old" })).toBe(false);
});

test("a delivery is known by its own id, not by its webhook's", async () => {
  expect((await deliver(issueEvent, { headers: { "linear-delivery": "one" } })).deliveryId).toBe("one");
  expect((await deliver(issueEvent)).deliveryId).toBeUndefined();
});

test.each([
  ["another secret", issueEvent, { secret: "other" }, "auth", /signature/],
  [
    "any delivery, when no secret is set",
    issueEvent,
    { webhookSecret: "", secret: "" },
    "auth",
    /Set LINEAR_WEBHOOK_SECRET/,
  ],
  ["no signature", issueEvent, { headers: { "linear-signature": "" } }, "auth", /signature/],
  ["a delivery 61 s old", issueEvent, { ageMs: 61_000 }, "auth", /stale/],
  [
    "a fresh header on an old body",
    issueEvent,
    { ageMs: 61_000, headers: { "linear-timestamp": Date.now() } },
    "auth",
    /stale/,
  ],
  ["a delivery from the future", issueEvent, { ageMs: -600_000 }, "auth", /stale/],
  ["no timestamp", { ...issueEvent, webhookTimestamp: undefined }, {}, "auth", /stale/],
  ["a body that is not JSON", "{", {}, "invalid", /not JSON/],
  ["an issue without an id", { type: "Issue", data: {} }, {}, "invalid", /shape/],
])("%s is refused", async (_, event, options, kind, message) => {
  await expect(deliver(event, options)).rejects.toMatchObject({
    kind,
    message: expect.stringMatching(message),
  });
});
