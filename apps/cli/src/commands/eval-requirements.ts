import type { Command } from "commander";
import type { Context } from "../context.js";

export function registerEvalRequirements(program: Command, context: Context): void {
  program
    .command("requirements")
    .description("score the Business Analyst's verdicts")
    .argument("<file>", "CSV, JSON or JSON Lines, with title, description and ready (true or false)")
    .addHelpText("after", "\nUses the config's model if there is one, and rules otherwise.")
    .action(async (file: string) => {
      const { evalRequirements } = await import("../actions/eval-requirements.js");
      await evalRequirements(context, file);
    });
}
