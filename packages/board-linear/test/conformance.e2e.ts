import { checkBoard } from "@joan-agents/core/testing";
import { expect, test } from "vitest";
import { setUp } from "./support/board.js";
import { APP_TOKEN, rateLimit, refusal } from "./support/server.js";

const failing = (reply) => async () => {
  const { linear, board } = await setUp();
  linear.failNext(reply, { times: Infinity });
  return board;
};

test.each([
  ["a personal key", {}],
  ["an app's token", { apiKey: undefined, accessToken: APP_TOKEN }],
])("passes the conformance kit with %s", async (_, credential) => {
  const { linear, board, open } = await setUp(credential);
  const issue = (id) => linear.issues.find((each) => each.id === id);
  const report = await checkBoard(board, {
    // Threads longer than their page of 250 have a test of their own.
    pageSize: 50,
    closeTask: async (id) => void Object.assign(issue(id), { archivedAt: linear.now() }),
    commentAsPerson: credential.accessToken && (async (id, body) => void linear.addComment(issue(id), body)),
    attach(id, file, place) {
      if (place === "comment") linear.addComment(issue(id), linear.upload(file));
      else issue(id).description += `\n\n${linear.upload(file)}`;
    },
    failures: {
      auth: () => open({ apiKey: "revoked" }),
      forbidden: failing(refusal(400, "Invalid scope", { code: "FORBIDDEN" })),
      "rate-limited": failing(rateLimit(60_000)),
      unavailable: failing({ status: 503, body: "" }),
    },
  });
  expect(report.passed).toEqual(
    expect.arrayContaining([
      "repeated comments",
      "attachments",
      "own account",
      "documents",
      "webhooks",
      "changes",
      "closing",
      "repeated tasks",
      "relations",
      "search",
      "search in comments",
    ]),
  );
});
