import { checkBoard } from "@joan-agents/core/testing";
import { expect, test } from "vitest";
import { setUp } from "./support/board.js";
import { ACTIONS_BOT, refusal, tokenOf } from "./support/server.js";

const failing = (reply) => async () => {
  const { github, board } = await setUp();
  github.failNext(reply, { times: Infinity });
  return board;
};

test.each(["writer", ACTIONS_BOT])("passes the conformance kit as %s", async (login) => {
  const { github, board, open } = await setUp({ token: tokenOf(login) });
  const report = await checkBoard(board, {
    closeTask: (id) => github.act("acme", "PATCH", `/issues/${id}`, { state: "closed" }),
    commentAsPerson: login === ACTIONS_BOT ? github.addComment : undefined,
    async attach(id, file, place) {
      if (place === "comment") return github.addComment(id, github.upload(file));
      const { body } = await github.act("acme", "GET", `/issues/${id}`);
      return github.act("acme", "PATCH", `/issues/${id}`, { body: `${body}\n\n${github.upload(file)}` });
    },
    failures: {
      auth: () => open({ token: "revoked" }),
      forbidden: failing(refusal(403, "Resource not accessible by personal access token")),
      "rate-limited": failing(refusal(403, "You have exceeded a secondary rate limit")),
      unavailable: failing({ status: 502, body: "" }),
    },
  });
  expect(report.passed).toEqual(
    expect.arrayContaining([
      "attachments",
      "webhooks",
      "changes",
      "closing",
      "relations",
      "search",
      "search in comments",
      "mentions",
    ]),
  );
});
