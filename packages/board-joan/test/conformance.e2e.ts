import { randomUUID } from "node:crypto";
import { checkBoard } from "@joan-agents/core/testing";
import { expect, it } from "vitest";
import { COLLEAGUE } from "./support/joan-state.js";
import { setUp } from "./support/set-up.js";

const columns = ["To Do", "In Progress", "Done"];

it.each([
  ["rest", { tags: "objects", envelope: "data", cap: 20, sqliteTimes: true, emptyTagReply: true }],
  ["mcp", { tags: "absent", frontendWords: true, sqliteTimes: true }],
])("passes the conformance kit over %s", async (transport, quirks) => {
  const { joan, board } = await setUp(transport, { columns, ...quirks });
  const failing = (status) => () => {
    joan.intercept = () => ({ status });
    return board;
  };
  const report = await checkBoard(board, {
    pageSize: 20,
    missingId: randomUUID(),
    closeTask: async (id) => board.moveTask(id, joan.column("Done")),
    commentAsPerson: async (id, body) => void joan.comment(id, body, COLLEAGUE),
    attach: (id, { name, bytes }, place) => place === "task" && joan.attach(id, name, String(bytes)),
    failures: {
      auth: failing(401),
      forbidden: failing(403),
      "rate-limited": failing(429),
      unavailable: failing(502),
    },
  });
  expect(report.passed).toEqual(expect.arrayContaining(["documents", "webhooks", "closing"]));
  expect(report.passed.includes("attachments")).toBe(transport === "rest");
});
