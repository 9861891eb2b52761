// Gives the Architect a tool of your own, which its model can call while it plans.
import { architect, defineTool } from "@joan-agents/agents-architect";
import { businessAnalyst } from "@joan-agents/agents-ba";
import { memoryBoard } from "@joan-agents/board-memory";
import { openCodebase } from "@joan-agents/codebase";
import { boardClient, runAgents } from "@joan-agents/core";
import { scripted } from "@joan-agents/llm";
import { anthropic } from "@joan-agents/llm/anthropic";
import { z } from "zod";

const TABLES = new Map([["invoices", "number, customer, date, total"]]);

const tableColumns = defineTool({
  description: "Lists the columns of a table in the production database.",
  args: z.object({ table: z.string() }),
  async run({ table }) {
    console.log(`The model asked for the columns of "${table}".`);
    return TABLES.get(table) ?? "There is no such table.";
  },
});

// The scripted model calls the tool in its first reply, and gives the plan in its second.
const script = [
  { steps: [{ id: "1", tool: "table_columns", args: { table: "invoices" } }] },
  {
    result: {
      overview: "Write number, customer, date and total for each invoice.",
      analysis: "There is no export yet.",
      subtasks: [
        { id: "DEV-1", text: "Write the export", dependsOn: [], files: [], covers: ["AC-1"] },
        { id: "TEST-1", text: "Test the export", dependsOn: ["DEV-1"], files: [], covers: ["AC-1"] },
      ],
      notes: "Run the tests with npm test.",
    },
  },
];
const model = process.argv.includes("--claude")
  ? anthropic({ apiKey: process.env.ANTHROPIC_API_KEY ?? "", model: "opus" })
  : scripted(script);

const codebase = await openCodebase({ root: "." });
const planner = architect({ codebase, model, tools: { table_columns: tableColumns } });

const board = memoryBoard();
const client = boardClient({ board });
await client.setUp();
const task = await client.add({
  title: "Export invoices as CSV",
  description: "Acceptance criteria:\n- The file has one column for each column of the `invoices` table",
});

const summary = await runAgents({ board, agents: [businessAnalyst(), planner] });
if (!summary.ok) throw new Error(summary.outage?.message ?? summary.tasks.at(-1)?.message);

const view = await client.show(task.id);
console.log(view?.plan?.document?.overview);
