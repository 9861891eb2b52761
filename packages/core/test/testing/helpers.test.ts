import { memoryBoard } from "@joan-agents/board-memory";
import { manualClock, withFaults } from "@joan-agents/core/testing";
import { describe, expect, it } from "vitest";

const column = { id: "To Do", name: "To Do" };

describe("withFaults", () => {
  it.each([
    ["before", []],
    ["after", ["Ready"]],
  ])("fails a write %s it is applied", async (fault, tags) => {
    const board = memoryBoard();
    const { id } = await board.createTask({ title: "Title", description: "", column });
    const faulty = withFaults(board, () => fault);
    await expect(faulty.addTag(id, { id: "Ready", name: "Ready" })).rejects.toMatchObject({
      kind: "unavailable",
    });
    expect((await faulty.getTask(id)).tags).toEqual(tags);
  });

  it("asks about each write, and about no read", async () => {
    const asked = [];
    const board = withFaults(memoryBoard(), (write) => void asked.push(write));
    const { id } = await board.createTask({ title: "Title", description: "", column });
    await board.listComments(id);
    await board.documents.put(id, { name: "plan.md", content: "Plan" });
    expect(asked).toEqual([
      { method: "createTask", index: 0 },
      { method: "documents.put", taskId: id, index: 1 },
    ]);
    expect([board.importTasks, board.watch]).toEqual([undefined, undefined]);
  });
});

it("manualClock moves at once when slept on, and not for an aborted sleep", async () => {
  const clock = manualClock(1000);
  await clock.sleep(3_600_000);
  await clock.sleep(5, AbortSignal.abort());
  clock.advance(7);
  expect([clock.now(), clock.sleeps]).toEqual([3_601_007, [3_600_000]]);
});
