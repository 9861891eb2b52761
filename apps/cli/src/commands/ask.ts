import type { Command } from "commander";
import type { Context } from "../context.js";

const EXAMPLES = `
It needs a model, and no board or config. Examples:
  joan-agents ask "Where are invoices rounded?"
  joan-agents ask --write "Rename the limit option to maxRows"`;

export function registerAsk(program: Command, context: Context): void {
  program
    .command("ask")
    .description("put one request about the code to the Architect")
    .argument("<text>", "the request, in quotes")
    .option("--write", "let it create and edit files, each after you have confirmed its diff")
    .option("-y, --yes", "with --write, apply edits without asking")
    .addHelpText("after", EXAMPLES)
    .action(async (text: string, flags: { write?: boolean; yes?: boolean }) => {
      const { ask } = await import("../actions/ask.js");
      await ask(context, text, flags);
    });
}
