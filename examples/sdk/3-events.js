// Keeps the agents running, tells them when a task changes, and reacts to what they do.
import { businessAnalyst } from "@joan-agents/agents-ba";
import { memoryBoard } from "@joan-agents/board-memory";
import { boardClient, startService } from "@joan-agents/core";

const board = memoryBoard();
const client = boardClient({ board });
await client.setUp();

const stop = new AbortController();
const service = startService({
  board,
  agents: [businessAnalyst()],
  signal: stop.signal,
  onEvent(event) {
    if (event.type === "warning") console.warn(event.message);
    if (event.type !== "task") return;
    console.log(`${event.key} "${event.title}": ${event.outcome}`);
    // A real service would keep running. This one stops after its first task.
    stop.abort();
  },
});

// In a real program, your webhook handler calls `notify`.
const task = await client.add({ title: "Make the customer list faster" });
await service.notify({ taskIds: [task.id] });

await service.done;
console.log("The service has stopped.");
