// Runs in a process of its own, with --expose-gc: `memory-probe <polls|events> <count>`.
// Prints the heap after garbage collection, once warm and again `count` polls or events later.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type AgentEvent, startService } from "@joan-agents/core";
import { systemClock } from "@joan-agents/core/internal";
import { team } from "./team.js";

const [mode, count] = [process.argv[2], Number(process.argv[3])];
/** At full size this fills the runner's caches, which hold the last 2,000 tasks. */
const WARM_UP = count;

const t = team();
t.add({ description: "TBD" });
t.add();
t.add({ title: "asdf" });
await t.run();

const heap: number[] = [];
const outcomes: Record<string, number> = {};

function onEvent(event: AgentEvent) {
  const name = event.type === "task" ? event.outcome : event.type;
  outcomes[name] = (outcomes[name] ?? 0) + 1;
}

function step(done: number) {
  // The test's own records are no leak of the runner's.
  for (const record of [t.log.reads, t.log.writes, t.briefs]) record.length = 0;
  if (done !== WARM_UP && done !== WARM_UP + count) return;
  gc?.();
  gc?.();
  heap.push(process.memoryUsage().heapUsed);
}

/** Real timers, so that one which leaves a listener on the run's signal shows. */
async function polls() {
  await t.run({
    clock: systemClock,
    signal: new AbortController().signal,
    loop: { intervalMs: 1, maxIdlePolls: WARM_UP + count },
    onEvent(event) {
      onEvent(event);
      if (event.type === "idle" && event.agent === "ba") step(event.count);
    },
  });
}

/** Each event is about a task that waits, an edit, a task that is gone, or a new one that is judged and deleted. */
async function events() {
  const service = startService({ board: t.board, agents: Object.values(t.agents), settleMs: 1, onEvent });
  for (let done = 1; done <= WARM_UP + count; done++) {
    const id = `task-${done}`;
    if (done % 4 === 0) t.add({ id, title: `Export ${done}`, description: done % 40 ? "TBD" : "All of it." });
    // The index keeps a deleted task until it is told, or until the hourly full read, which this probe never reaches.
    const deleted = `task-${done - 2}`;
    const taskId = done % 2 ? "2" : done % 4 === 0 ? id : deleted;
    await service.notify({ taskIds: [taskId], textEdited: done % 4 === 1 });
    do await nextTurn();
    while ((await service.depth()) > 0);
    t.cards.delete(id);
    step(done);
  }
  await service.stop();
}

await (mode === "polls" ? polls() : events());
process.stdout.write(JSON.stringify({ heap, outcomes }));
