import type { Command } from "commander";
import type { Context } from "../context.js";

export function registerEvalLocalisation(program: Command, context: Context): void {
  program
    .command("localisation")
    .description("score the Architect's choice of files")
    .argument("<file>", "labelled cases")
    .requiredOption("--repos <dir>", "the folder that holds the repositories")
    .action(async (file: string, flags: { repos: string }) => {
      const { evalLocalisation } = await import("../actions/eval-localisation.js");
      await evalLocalisation(context, file, flags);
    });
}
