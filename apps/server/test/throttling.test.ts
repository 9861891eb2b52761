import { manualClock } from "@joan-agents/core/testing";
import { expect, test, vi } from "vitest";
import { preparedBoard, testApp } from "./support.js";

test("a tracker that can watch for changes is still read sparingly", async () => {
  const { board } = await preparedBoard({ async *watch() {} });
  const lists = vi.spyOn(board, "listTasks");
  const clock = manualClock();
  const server = testApp({ board, clock });
  for (let second = 0; second < 200; second += 10, clock.advance(10_000)) {
    await server.api("/tasks", { headers: { "If-None-Match": '"older"' } });
  }
  expect(lists).toHaveBeenCalledTimes(1);
});
