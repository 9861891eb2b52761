import type { Command } from "commander";
import type { Context } from "../context.js";

export function registerEvalDuplicates(program: Command, context: Context): void {
  program
    .command("duplicates")
    .description("score the search for similar tasks")
    .argument(
      "<file>",
      "CSV, JSON or JSON Lines, oldest first, with id, title, description, created and duplicateOf",
    )
    .action(async (file: string) => {
      const { evalDuplicates } = await import("../actions/eval-duplicates.js");
      await evalDuplicates(context, file);
    });
}
