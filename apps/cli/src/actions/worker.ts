import { type Board, InputError, startService } from "@joan-agents/core";
import type { Context } from "../context.js";
import { type Log, openLog } from "../output/log.js";
import { checkCodeMayBeQuoted, createAgents } from "../wiring/agents.js";
import { withBoard } from "../wiring/board.js";
import { withLock } from "../wiring/lock.js";
import { loadProject, type Project } from "../wiring/project.js";
import { openQueue } from "../wiring/queue.js";
import { runnerOptions } from "../wiring/runner.js";

export interface WorkerFlags {
  concurrency?: number;
}

async function work(log: Log, project: Project, board: Board, flags: WorkerFlags): Promise<void> {
  const { context } = log;
  const queue = await openQueue(context, project, board);
  if (!queue) {
    throw new InputError(
      'A worker needs a queue. Set REDIS_URL, or "queue.url" in the config. On one machine, `joan-agents serve` does the work itself.',
    );
  }
  try {
    const agents = await createAgents(context, project, { keepsRunning: true });
    if (agents.length === 0) {
      throw new InputError(
        "Both agents are disabled in the config, so a worker would only drop tasks. Enable one.",
      );
    }
    await checkCodeMayBeQuoted(board, agents);
    const options = runnerOptions(context, project, { board, agents, onEvent: log.event });
    const { dispatcher, cooldown, ledger } = queue;
    const concurrency = flags.concurrency ?? options.concurrency;
    // The lock is shared: workers coordinate through the queue, but a `run` on this machine does not, and is refused.
    await withLock(context, { project, board, roles: agents.map(({ role }) => role), shared: true }, () => {
      const service = startService({ ...options, concurrency, dispatcher, cooldown, ledger, duty: "worker" });
      log.write({ level: "info", type: "worker", message: "Waiting for tasks from the queue" });
      return service.done;
    });
  } finally {
    await queue.close();
  }
}

export async function worker(context: Context, flags: WorkerFlags): Promise<void> {
  const log = openLog(context);
  const project = await loadProject(log.context);
  await withBoard(log.context, project, (board) => work(log, project, board, flags));
  log.write({ level: "info", type: "worker", message: "Stopped after finishing the writes in progress" });
  context.out.result({ stopped: true }, () => "");
}
