// Replaces the Business Analyst with a rule of your own: every task must list its acceptance criteria.
import { memoryBoard } from "@joan-agents/board-memory";
import { boardClient, listedCriteria, runAgents } from "@joan-agents/core";

/** @type {import("@joan-agents/core").Analyst} */
const strictAnalyst = {
  role: "ba",
  method: "criteria-required",
  async analyse({ task }) {
    const criteria = listedCriteria(task.description);
    if (criteria.length > 0) return { verdict: "ready", score: 1, criteria, assumptions: [] };
    const text = "Please list the acceptance criteria in the description.";
    return { verdict: "unclear", score: 0, questions: [{ text }] };
  },
};

const board = memoryBoard();
const client = boardClient({ board });
await client.setUp();
await client.add({ title: "Add a dark theme" });
await client.add({ title: "Show the total", description: "Acceptance criteria:\n- The total includes tax" });

await runAgents({ board, agents: [strictAnalyst] });
for (const task of await client.list()) console.log(`${task.title}: ${task.tags.join(", ")}`);
