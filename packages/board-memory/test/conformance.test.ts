import { memoryBoard } from "@joan-agents/board-memory";
import { checkBoard } from "@joan-agents/core/testing";
import { expect, it } from "vitest";

it("passes the conformance kit", async () => {
  const { passed } = await checkBoard(memoryBoard());
  expect(passed).toEqual(
    expect.arrayContaining([
      "attachments",
      "search in comments",
      "documents",
      "repeated comments",
      "closing",
      "repeated tasks",
      "search",
    ]),
  );
});

it("hands out copies", async () => {
  const board = memoryBoard({ columns: ["Inbox"] });
  const { columns } = await board.describe();
  const task = await board.createTask({ title: "Title", description: "", column: columns[0] });
  task.tags.push("Changed");
  (await board.getTask(task.id)).tags.push("Changed");
  expect(await board.getTask(task.id)).toMatchObject({ column: "Inbox", tags: [] });
});
