import type { Command } from "commander";
import type { DemoFlags } from "../actions/demo/demo.js";
import type { Context } from "../context.js";
import { providerOption, wholeNumber } from "./parsers.js";

export function registerDemo(program: Command, context: Context): void {
  program
    .command("demo")
    .description("see the whole workflow on a sample backlog, with no key")
    .addOption(providerOption().default("none"))
    .option("--model <name>", "the model for --llm; openai has no default")
    .option("--serve", "serve the review page on the sample backlog, where you answer and approve")
    .option("--port <n>", "the port for --serve (default: a free one)", wholeNumber(0, 65535))
    .action(async (flags: DemoFlags) => {
      const { demo } = await import("../actions/demo/demo.js");
      await demo(context, flags);
    });
}
