import type { BacklogOptions } from "@joan-agents/import";
import type { Command } from "commander";
import type { Context } from "../context.js";
import { encodingOption, mapOption } from "./parsers.js";

export function registerCheck(program: Command, context: Context): void {
  program
    .command("check")
    .description("report which tasks of an exported backlog are ready")
    .argument("<file>", "CSV, JSON, .xlsx, Markdown, or a folder of Markdown tasks")
    .addOption(mapOption())
    .addOption(encodingOption())
    .addHelpText(
      "after",
      "\nNeeds no board, and changes none. Uses the config's model if there is one, and rules otherwise.",
    )
    .action(async (file: string, flags: BacklogOptions) => {
      const { check } = await import("../actions/check.js");
      await check(context, file, flags);
    });
}
