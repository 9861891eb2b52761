import type { Command } from "commander";
import type { Context } from "../context.js";

export function registerEvalRequirements(program: Command, context: Context): void {
  program
    .command("requirements")
    .description("score the Business Analyst's verdicts")
    .argument("<file>", "labelled cases")
    .action(async (file: string) => {
      const { evalRequirements } = await import("../actions/eval-requirements.js");
      await evalRequirements(context, file);
    });
}
