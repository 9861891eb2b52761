import { createHmac } from "node:crypto";
import { expect, it } from "vitest";
import { setUp } from "./support/set-up.js";

const SECRET = "dummy-secret";
const sign = (body, secret = SECRET) => `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;

async function receiver(options = { webhookSecret: SECRET }) {
  const { board } = await setUp("rest", {}, { projectId: "p1", ...options });
  return (body, signature = sign(body)) =>
    board.parseWebhook(
      new Request("http://127.0.0.1/", { method: "POST", body, headers: { "X-Joan-Signature": signature } }),
    );
}

const event = { event_type: "comment_added", task_id: "t1", project_id: "p1", triggered_by: "user" };
const body = JSON.stringify(event, null, 3);

it.each([
  ["a comment", event, { taskIds: ["t1"] }],
  ["a wrapped event", { type: "event", payload: event }, { taskIds: ["t1"] }],
  ["a rule's event", { ...event, event_type: "task_needs_plan", changes: null }, { taskIds: ["t1"] }],
  ["a move", { ...event, changes: [{ field: "column_id" }] }, { taskIds: ["t1"] }],
  [
    "an edit",
    { ...event, changes: [{ field: "description", new_value: "é" }] },
    { taskIds: ["t1"], textEdited: true },
  ],
  ["another project's event", { ...event, project_id: "p2" }, { taskIds: [] }],
  ["an event about no task", { event_type: "connected" }, { taskIds: [] }],
])("reads %s", async (_, sent, expected) => {
  expect(await (await receiver())(JSON.stringify(sent))).toEqual(expected);
});

it("names no delivery id, since two comments can be announced by equal bodies", async () => {
  const deliver = await receiver();
  expect([await deliver(body), await deliver(body)]).toEqual([{ taskIds: ["t1"] }, { taskIds: ["t1"] }]);
});

it.each([
  ["no signature", ""],
  ["another secret's", sign(body, "other")],
  ["that of the same JSON in other bytes", sign(JSON.stringify(event))],
  ["a short one", sign(body).slice(0, -2)],
])("refuses %s", async (_, signature) => {
  await expect((await receiver())(body, signature)).rejects.toMatchObject({ kind: "auth" });
});

it("refuses everything when the secret is empty", async () => {
  const deliver = await receiver({ webhookSecret: "" });
  await expect(deliver(body, sign(body, ""))).rejects.toThrow("Set JOAN_WEBHOOK_SECRET");
});

it.each([
  ["not JSON", "{"],
  ["not an object", "[]"],
  ["of the wrong shape", '{"task_id":7}'],
  ["over 25 MiB", body + " ".repeat(25 * 2 ** 20)],
])("refuses a signed body that is %s", async (_, sent) => {
  await expect((await receiver())(sent)).rejects.toMatchObject({ kind: "invalid" });
});
