// Has a language model judge a task. With --claude it calls Claude, and otherwise a scripted model.
import { businessAnalyst } from "@joan-agents/agents-ba";
import { memoryBoard } from "@joan-agents/board-memory";
import { boardClient, runAgents } from "@joan-agents/core";
import { scripted } from "@joan-agents/llm";
import { anthropic } from "@joan-agents/llm/anthropic";

const model = process.argv.includes("--claude")
  ? anthropic({ apiKey: process.env.ANTHROPIC_API_KEY ?? "", model: "sonnet" })
  : scripted([
      { verdict: "unclear", score: 0.3, questions: [{ text: "Which columns does the file need?" }] },
    ]);

const board = memoryBoard();
const client = boardClient({ board });
await client.setUp();
const task = await client.add({ title: "Export invoices as CSV" });

const summary = await runAgents({
  board,
  agents: [businessAnalyst({ model })],
  budget: { perDayUsd: 1 },
});
// `runAgents` throws if a retry cannot help, as with a wrong key. Other failures are in its summary.
if (!summary.ok) throw new Error(summary.outage?.message ?? summary.tasks.at(-1)?.message);

const view = await client.show(task.id);
for (const comment of view?.comments ?? []) console.log(comment.text);
console.log(`\nModel calls: ${summary.spend.calls}`);
