import type { Command } from "commander";
import type { Context } from "../context.js";
import { wholeNumber } from "./parsers.js";

export function registerLocate(program: Command, context: Context): void {
  program
    .command("locate")
    .description("rank the files that a task most likely touches")
    .argument("<text>", "the task, with its title on the first line; - reads it from stdin")
    .option("--root <dir>", "the repository (default: the configured one, or this folder)")
    .option("--top <n>", "how many files to list", wholeNumber(1), 10)
    .action(async (text: string, flags: { root?: string; top: number }) => {
      const { locate } = await import("../actions/locate.js");
      await locate(context, text, flags);
    });
}
