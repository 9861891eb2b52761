// Takes one task from To Do to Development, on a board in memory and with no model.
import { architect } from "@joan-agents/agents-architect";
import { businessAnalyst } from "@joan-agents/agents-ba";
import { memoryBoard } from "@joan-agents/board-memory";
import { openCodebase } from "@joan-agents/codebase";
import { boardClient, runAgents } from "@joan-agents/core";

const board = memoryBoard();
const codebase = await openCodebase({ root: "." });
const agents = [businessAnalyst(), architect({ codebase })];

async function runPass() {
  const summary = await runAgents({ board, agents });
  for (const result of summary.tasks) console.log(result.message);
}

// The client does what a person would do on the board.
const client = boardClient({ board });
await client.setUp();
const task = await client.add({
  title: "Export invoices as CSV",
  description: "Acceptance criteria:\n- The file has a header row, then one row for each invoice",
});

await runPass();
await client.approve(task.id);
await runPass();
