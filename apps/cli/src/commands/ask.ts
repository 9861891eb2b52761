import type { Command } from "commander";
import type { Context } from "../context.js";

export function registerAsk(program: Command, context: Context): void {
  program
    .command("ask")
    .description("put one request about the code to the Architect")
    .argument("<text>", "the request")
    .option("--write", "let it create and edit files")
    .option("--yes", "apply edits without asking")
    .action(async (text: string, flags: { write?: boolean; yes?: boolean }) => {
      const { ask } = await import("../actions/ask.js");
      await ask(context, text, flags);
    });
}
