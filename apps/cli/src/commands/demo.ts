import type { Command } from "commander";
import type { Context } from "../context.js";

export function registerDemo(program: Command, context: Context): void {
  program
    .command("demo")
    .description("see the whole workflow on a sample backlog, with no key")
    .action(async () => {
      const { demo } = await import("../actions/demo.js");
      await demo(context);
    });
}
