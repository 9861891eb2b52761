import { checkBoard } from "@joan-agents/core/testing";
import { expect, test } from "vitest";
import { doc } from "./support/jira.js";
import { IMAGE, NATIVE } from "./support/native.js";
import { setUp } from "./support/server.js";

test("passes the conformance kit", async () => {
  const { jira, board, open } = await setUp();
  const failing = (status) => () => {
    jira.failure = [status, { errorMessages: ["Refused"] }];
    return board;
  };
  const { skipped } = await checkBoard(board, {
    pageSize: 25,
    closeTask: (id) => jira.set(id, { status: jira.status("Done") }),
    attach(id, file, place) {
      jira.attach(id, file);
      if (place === "comment") jira.comment(id, doc(IMAGE));
    },
    nativeContent: {
      add: (id) => jira.set(id, { description: doc(...NATIVE) }),
      read: (id) => jira.find(id).fields.description.content,
    },
    failures: {
      auth: () => open({ token: "expired" }),
      forbidden: failing(403),
      "rate-limited": failing(429),
      unavailable: failing(502),
    },
  });
  expect(skipped.map(({ name }) => name)).toEqual(["repeated comments", "documents", "imports", "watching"]);
});
