import { checkBoard } from "@joan-agents/core/testing";
import { expect, it, onTestFinished } from "vitest";
import { restBoard } from "../src/index.js";
import { PAGE_SIZE, startTracker } from "../tracker/server.js";

it("passes the conformance kit", async () => {
  const tracker = await startTracker();
  onTestFinished(() => tracker.close());
  const connect = (token: string) => restBoard({ url: tracker.url, token });

  const report = await checkBoard(connect("demo"), {
    pageSize: PAGE_SIZE,
    closeTask: tracker.archive,
    failures: {
      auth: () => connect("wrong"),
      forbidden: () => connect("status-403"),
      "rate-limited": () => connect("status-429"),
      unavailable: () => connect("status-503"),
    },
  });

  expect(report.passed).toContain("paging of comments");
});
