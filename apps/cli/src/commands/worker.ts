import type { Command } from "commander";
import type { WorkerFlags } from "../actions/worker.js";
import type { Context } from "../context.js";
import { wholeNumber } from "./parsers.js";

const NOTES = `
Needs Redis: set REDIS_URL, or "queue.url" in the config. Start any number of workers,
and at least one serve with the same config. On SIGTERM, a worker finishes the writes
that it has started, and leaves its other tasks to other workers. Logs are JSON lines on stderr.`;

export function registerWorker(program: Command, context: Context): void {
  program
    .command("worker")
    .description("run the tasks that serve puts on the shared queue")
    .option("--concurrency <n>", "how many tasks to handle at a time (default: 4)", wholeNumber(1, 64))
    .addHelpText("after", NOTES)
    .action(async (flags: WorkerFlags) => {
      const { worker } = await import("../actions/worker.js");
      await worker(context, flags);
    });
}
