import { copyFileSync } from "node:fs";
import { expect, it } from "vitest";
import { draft, named, open, temporaryPath } from "./support.js";

// The fixture is what users of the first release have on disk. Never write it again: add one for each new format.
it("opens a board of format 1, and carries on from it", async () => {
  const path = temporaryPath();
  copyFileSync(new URL("fixtures/format-1.db", import.meta.url), path);
  const board = open(path);

  expect((await board.describe()).tags).toEqual([named("Ready")]);
  const task = await board.getTask("T-1");
  expect(task).toMatchObject({
    title: "导出发票 🚀",
    description: "a\0b \ud800",
    column: "Analyse",
    tags: ["Ready"],
    priority: "high",
    comments: [{ body: "Hello", author: { name: "owner" } }],
  });
  expect((await board.documents.get("T-1", "plan.md")).content).toBe("# Plan");
  expect((await board.getTask("#7")).title).toBe("Imported");

  expect(await board.addComment("T-1", { body: "Hello", idempotencyKey: "key" })).toEqual(task.comments[0]);
  expect((await board.createTask(draft("Next"))).id).toBe("T-2");
});

it("closes a task and remembers a key in a board of format 1, as another open connection sees", async () => {
  const path = temporaryPath();
  copyFileSync(new URL("fixtures/format-1.db", import.meta.url), path);
  const [board, other] = [open(path), open(path)];
  const search = async (...words) => (await other.searchTasks({ words, limit: 5 })).map(({ id }) => id);
  expect((await other.getTask("T-1")).closed).toBe(false);
  expect(await search("发票", "absent")).toEqual(["T-1"]);

  await board.closeTask("T-1");
  const keyed = { ...draft("Exported invoices"), idempotencyKey: "part 1" };
  const { id } = await board.createTask(keyed);
  expect((await other.createTask(keyed)).id).toBe(id);
  expect(await other.getTask("T-1")).toMatchObject({ closed: true, description: "a\0b \ud800" });
  expect([await search("发票"), await search("export", "NOT")]).toEqual([["T-1"], [id]]);
  await board.editTask(id, { title: "Renamed" });
  expect(await search("export")).toEqual([]);
});
