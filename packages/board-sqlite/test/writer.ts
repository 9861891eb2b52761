// A process that opens the board, and adds tasks with one comment each until it has `count` or a write fails.
import { sqliteBoard } from "../src/index.js";

const [path, name, count, size = "0"] = process.argv.slice(2);
const column = { id: "To Do", name: "To Do" };

console.log("ready");
await new Promise((start) => process.stdin.once("end", start).resume());
let saved = 0;
try {
  const board = sqliteBoard({ path });
  await board.importTasks([{ id: "shared", title: "Shared", description: "", column }]);
  for (; saved < Number(count); saved++) {
    await board.createTask({ title: name, description: "x".repeat(Number(size)), column });
    await board.addComment("shared", { body: name, idempotencyKey: `${name}-${saved}` });
    await board.addTag("shared", { id: "", name: `${name}-${saved}` });
  }
  await board.close();
  console.log(JSON.stringify({ saved }));
} catch (error) {
  console.log(JSON.stringify({ saved, kind: error.kind, message: error.message }));
}
