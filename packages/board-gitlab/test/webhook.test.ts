import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { gitlabBoard } from "../src/index.js";

const project = { id: 77, path_with_namespace: "Acme/Shop" };
const NOTE = { object_kind: "note", project, object_attributes: { id: 900 }, issue: { iid: 4 } };

function deliver(webhookSecret: string | undefined, payload: object, headers: Record<string, string>) {
  const board = gitlabBoard({ token: "t", apiUrl: "http://127.0.0.1", repo: "acme/shop", webhookSecret });
  return board.parseWebhook(
    new Request("http://127.0.0.1", { method: "POST", headers, body: JSON.stringify(payload) }),
  );
}

test.each([
  [NOTE, ["4"], false],
  [
    { object_kind: "issue", project, object_attributes: { iid: 5 }, changes: { description: {} } },
    ["5"],
    true,
  ],
  [
    { object_kind: "work_item", project, object_attributes: { iid: 6 }, changes: { labels: {} } },
    ["6"],
    false,
  ],
  [{ object_kind: "merge_request", project, object_attributes: { iid: 5 } }, [], false],
  [{ object_kind: "note", project, merge_request: { iid: 5 } }, [], false],
  [{ ...NOTE, project: { id: 1, path_with_namespace: "acme/other" } }, [], false],
])("%j names the tasks %j", async (payload, taskIds, textEdited) => {
  const event = await deliver("s3cret", payload, { "x-gitlab-token": "s3cret", "idempotency-key": "d1" });
  expect(event).toEqual({ taskIds, textEdited, deliveryId: "d1" });
});

test("a wrong secret token is refused, and so is every delivery when none is set", async () => {
  await expect(deliver("s3cret", NOTE, { "x-gitlab-token": "other" })).rejects.toMatchObject({
    kind: "auth",
  });
  await expect(deliver(undefined, NOTE, {})).rejects.toMatchObject({ kind: "auth" });
});

test("a signing token accepts only a fresh delivery with that very body", async () => {
  const secret = `whsec_${btoa("key")}`;
  function signed(age: number) {
    const time = String(Math.floor(Date.now() / 1000) - age);
    const signature = createHmac("sha256", "key")
      .update(`d2.${time}.${JSON.stringify(NOTE)}`)
      .digest("base64");
    return { "webhook-id": "d2", "webhook-timestamp": time, "webhook-signature": `v1,old v1,${signature}` };
  }
  expect(await deliver(secret, NOTE, signed(0))).toMatchObject({ taskIds: ["4"], deliveryId: "d2" });
  await expect(deliver(secret, NOTE, signed(600))).rejects.toThrow(/five minutes/);
  await expect(deliver(secret, { ...NOTE, issue: { iid: 5 } }, signed(0))).rejects.toThrow(/signature/);
});
