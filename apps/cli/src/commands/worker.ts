import type { Command } from "commander";
import type { Context } from "../context.js";

export function registerWorker(program: Command, context: Context): void {
  program
    .command("worker")
    .description("run the tasks that serve puts on the shared queue")
    .action(async () => {
      const { worker } = await import("../actions/worker.js");
      await worker(context);
    });
}
